"""Reads an evaluation into the arrays that the validator works on."""

import sys
from itertools import compress

import numpy as np
from django.db.models import IntegerField, OuterRef, Subquery
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from kbpassess.evaluations.material import load_documents, load_queries, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import CLASS, Kit, Response, RunLine, find_key_verdict, name_known
from kbpassess.pool.runs import select_runs
from kbpassess.reports.key import list_known_in_dispute
from kbpassess.work.models import Decision
from kbpassess.work.outcomes import DISPUTED, VERDICT
from linking.arrays import Bools, Floats, Ints
from validation import records
from validation.evidence import list_cited_documents
from validation.hops import derive_queries
from validation.pool import Judgments, Lines, Pool


def load_pool(evaluation: Evaluation) -> tuple[Pool, Ints]:
    """Return the pool, and the id of each of its responses, ascending."""
    runs = list(select_runs(evaluation).order_by("pk"))
    # Responses that are held back count too, so that a parent's verdict does not change the pool.
    lines = RunLine.objects.filter(run__in=runs, response__group__active=True).order_by("pk")
    table: Floats = np.fromiter(lines.values_list("response", "run", "confidence").iterator(), dtype="3f8")
    # Responses are never deleted, so choosing them by the lines just read holds even if a run is withdrawn meanwhile.
    ids, index = np.unique(table[:, 0].astype(np.int64), return_inverse=True)
    wanted = set(ids.tolist())
    rows = Response.objects.filter(evaluation=evaluation).order_by("pk").values_list("pk", *Response.RECORD)
    responses = [records.Response._make(map(sys.intern, row[1:])) for row in rows.iterator() if row[0] in wanted]
    queries = load_queries(evaluation)
    pool = Pool(
        responses=responses,
        lines=Lines(index, np.searchsorted([run.pk for run in runs], table[:, 1]), table[:, 2]),
        runs=[run.name for run in runs],
        teams=[run.team for run in runs],
        queries=(queries | derive_queries(queries, responses)) if evaluation.layout.is_cold_start else queries,
        slots=load_slots(evaluation),
        layout=evaluation.layout,
        documents=load_documents(evaluation, (d for response in responses for d in list_cited_documents(response))),
    )
    return pool, ids


def load_judgments(evaluation: Evaluation, ids: Ints) -> tuple[Judgments, Bools]:
    """Return the verdicts on the responses with these ids, as the key scores them, and which are in dispute.

    The key leaves a disputed response out, so it earns what a wrong one does. It still counts as judged, because no
    assessor will be dealt it again, and an audit would wait for it in vain.
    """
    first = Decision.objects.filter(task=OuterRef("pk"), aspect=VERDICT).order_by("pk").values("pk")[:1]
    judged = evaluation.tasks.filter(kind=Response.KIND, active=True, verdict__gt="").order_by(Subquery(first))
    # The database picks the class out, because parsing every outcome here would take most of the time.
    picked = Cast(KT(f"outcome__{CLASS}"), IntegerField()), KT(f"outcome__{DISPUTED}")
    rows = list(judged.values_list("pk", "group", "verdict", *picked))
    unsettled = list_known_in_dispute(evaluation) if any(row[-1] for row in rows) else set()
    kits = dict(evaluation.tasks.filter(kind=Kit.KIND).exclude(outcome={}).values_list("pk", "outcome"))
    found = np.array([pk for pk, *_ in rows], dtype=np.int64)
    places, is_pooled = np.searchsorted(ids, found).tolist(), np.isin(found, ids).tolist()
    judgments, disputed = Judgments(len(ids)), np.zeros(len(ids), dtype=bool)
    for index, (_, kit, label, number, is_disputed) in compress(zip(places, rows, strict=True), is_pooled):
        if is_disputed:
            disputed[index] = True
            judgments.record(index, records.Verdict.WRONG)
        else:
            known = (kit, number) not in unsettled and kits.get(kit, {}).get(name_known(number or 0))
            judgments.record(index, find_key_verdict(label, known), number or 0)
    return judgments, disputed
