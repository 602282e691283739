from kbpassess.evaluations.material import load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.runs import load_runs
from kbpassess.reports.key import list_scored_pairs, stream_key
from validation.records import Run
from validation.scoring import Leniency, Score, Scorer


def score_runs(evaluation: Evaluation, leniency: Leniency) -> list[tuple[Run, Score]]:
    """Score the current runs against the key as it would be exported now, best first."""
    scorer = Scorer(
        stream_key(evaluation),
        layout=evaluation.layout,
        slots=load_slots(evaluation),
        pairs=list_scored_pairs(evaluation),
        leniency=leniency,
    )
    scores = [(run, scorer.score(line.response for line in run.lines)) for run in load_runs(evaluation)]
    return sorted(scores, key=lambda scored: (-scored[1].f1, scored[0].name))
