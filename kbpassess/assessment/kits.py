"""Kits as LDC's assessors work through them."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, F, Min, Q

from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Kit, Response
from kbpassess.pool.responses import select_pool
from validation.records import RIGHT


def summarise_kits(evaluation: Evaluation, matching: Q) -> list[dict[str, Any]]:
    """Count each kit's responses. Kits come in the order in which the queue would reach them."""
    responses = select_pool(evaluation)
    if matching:
        responses = responses.filter(kit__in=responses.filter(matching).values("kit"))
    waiting = Q(verdict="")
    counts = responses.values("kit").annotate(
        total=Count("pk"),
        unjudged=Count("pk", filter=waiting),
        right=Count("pk", filter=Q(verdict__in=RIGHT)),
        first=Min("position", filter=waiting),
    )
    return [dict(row) for row in counts.order_by(F("first").asc(nulls_last=True), "kit")]


def rank_kit(kit: Kit) -> list[Response]:
    """Return a kit's responses, likeliest answer first, with the citations of each answer together.

    At hop 1, so are the answers under equivalent parents.
    """
    responses = kit.responses.filter(Response.IN_POOL).select_related("proposal", "parent")
    answers = defaultdict(list)
    for response in responses.order_by(F("proposal__confidence").desc(nulls_last=True), "pk"):
        answers[response.parent_class, response.folded].append(response)
    by_parent = sorted(answers, key=lambda answer: (not answer[0], answer[0]))
    return [response for answer in by_parent for response in answers[answer]]
