from kbpassess.evaluations.models import Evaluation
from kbpassess.reports.collection import load_collection
from validation.records import Run
from validation.scoring import Leniency, Score


def score_runs(evaluation: Evaluation, leniency: Leniency) -> list[tuple[Run, Score]]:
    """Score the current runs against the key as it would be exported now, best first."""
    collection = load_collection(evaluation, without_documents=True)
    scorer = collection.build_scorer(leniency)
    scores = [(run, scorer.score(line.response for line in run.lines)) for run in collection.runs]
    return sorted(scores, key=lambda scored: (-scored[1].f1, scored[0].name))
