"""Kits as LDC's assessors work through them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, Min, Q

from kbpassess.assessment.second_pass import list_awaiting
from kbpassess.evaluations.models import Membership
from kbpassess.pool.models import Kit, Response
from kbpassess.pool.responses import match_search, select_pool
from kbpassess.work.blinds import list_unseen, load_veiled
from validation.records import RIGHT

STATES = {"open": "With unjudged responses", "awaiting": "Awaiting the second pass"}


class KitSummary(NamedTuple):
    kit: Kit
    total: int
    unjudged: int
    right: int
    awaits_second_pass: bool

    @property
    def judged(self) -> int:
        return self.total - self.unjudged


class KitList:
    """The kits as one member may see them: a response that is blind for them has their own answer, or no verdict."""

    def __init__(self, member: Membership) -> None:
        self._evaluation = member.evaluation
        self._veiled = load_veiled(member)
        self.awaiting = set(list_awaiting(member.evaluation, list_unseen(self._veiled)))

    def select(self, filters: Mapping[str, Any]) -> list[int]:
        """Filter by `q` (words) and `state`. Kits come in the order in which the queue would reach them."""
        evaluation = self._evaluation
        responses = evaluation.tasks.filter(Response.IN_POOL, kind=Response.KIND)
        firsts = dict(responses.values_list("group").annotate(first=Min("position", filter=Q(verdict=""))))
        for task in self._veiled.values():
            if not task.shown:
                first = firsts.get(task.group)
                firsts[task.group] = task.position if first is None else min(first, task.position)
        kits = set(firsts)
        if "q" in filters:
            found = select_pool(evaluation).filter(match_search(evaluation, filters["q"]))
            kits &= set(found.values_list("kit", flat=True))
        if filters.get("state") == "awaiting":
            kits &= self.awaiting
        ordered = sorted(kits)
        still_open = sorted((kit for kit in ordered if firsts[kit] is not None), key=firsts.__getitem__)
        finished = [] if filters.get("state") == "open" else [kit for kit in ordered if firsts[kit] is None]
        return still_open + finished

    def summarise(self, ids: Sequence[int]) -> list[KitSummary]:
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        responses = Response.objects.filter(Response.IN_POOL, kit__in=ids)
        for pk, kit, verdict in responses.values_list("pk", "kit", "verdict"):
            counts[kit][self._veiled[pk].shown if pk in self._veiled else verdict] += 1
        kits = Kit.objects.in_bulk(ids)
        return [
            KitSummary(kits[pk], shown.total(), shown[""], sum(shown[v] for v in RIGHT), pk in self.awaiting)
            for pk in ids
            for shown in [counts[pk]]
        ]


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
