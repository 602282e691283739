from kbpassess.evaluations.material import load_documents, load_queries, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.runs import load_runs
from kbpassess.reports.key import list_scored_pairs, stream_key
from validation.collection import Collection
from validation.evidence import list_cited_documents


def load_collection(evaluation: Evaluation, *, without_documents: bool = False) -> Collection:
    """Return the current runs, and the key as it would be exported now."""
    runs = load_runs(evaluation)
    responses = () if without_documents else {line.response for run in runs for line in run.lines}
    return Collection(
        layout=evaluation.layout,
        slots=load_slots(evaluation),
        pairs=list_scored_pairs(evaluation),
        queries=load_queries(evaluation),
        documents=load_documents(evaluation, (d for response in responses for d in list_cited_documents(response))),
        runs=runs,
        key=list(stream_key(evaluation)),
    )
