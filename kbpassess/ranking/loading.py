"""Reads an evaluation into the arrays that the validator works on."""

import numpy as np

from kbpassess.evaluations.material import load_documents, load_queries, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Response, RunLine
from kbpassess.pool.runs import select_runs
from validation import records
from validation.evidence import list_cited_documents
from validation.pool import Ints, Judgments, Lines, Pool


def load_pool(evaluation: Evaluation) -> tuple[Pool, Ints]:
    """Return the pool, and the id of each of its responses, ascending."""
    runs = list(select_runs(evaluation).order_by("pk"))
    lines = RunLine.objects.filter(run__in=runs, response__active=True).order_by("pk")
    table = np.array(list(lines.values_list("response", "run", "confidence")), dtype=float).reshape(-1, 3)
    # Responses are never deleted, so choosing them by the lines just read holds even if a run is withdrawn meanwhile.
    ids, index = np.unique(table[:, 0].astype(np.int64), return_inverse=True)
    wanted = set(ids.tolist())
    rows = Response.objects.filter(evaluation=evaluation).order_by("pk").values_list("pk", *Response.RECORD)
    responses = [records.Response._make(row[1:]) for row in rows.iterator() if row[0] in wanted]
    pool = Pool(
        responses=responses,
        lines=Lines(index, np.searchsorted([run.pk for run in runs], table[:, 1]), table[:, 2]),
        runs=[run.name for run in runs],
        teams=[run.team for run in runs],
        queries=load_queries(evaluation),
        slots=load_slots(evaluation),
        layout=evaluation.layout,
        documents=load_documents(evaluation, (d for response in responses for d in list_cited_documents(response))),
    )
    return pool, ids


def load_judgments(evaluation: Evaluation, ids: Ints) -> Judgments:
    judgments = Judgments(len(ids))
    judged = evaluation.tasks.filter(kind=Response.KIND, active=True, verdict__gt="")
    for pk, verdict in judged.values_list("pk", "verdict"):
        index = int(np.searchsorted(ids, pk))
        if index < len(ids) and ids[index] == pk:
            judgments.record(index, records.Verdict(verdict))
    return judgments
