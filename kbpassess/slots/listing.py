"""Reads an evaluation's slots, and those that only its runs name."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.slot_tables import write_slots
from kbpassess.pool.models import Kit, Response, Run, RunLine


class AwaitingSlot(NamedTuple):
    name: str
    responses: int


def count_responses(evaluation: Evaluation) -> dict[str, int]:
    """Count by slot every response that is stored, in the pool or not."""
    return _count_by_slot(Response.objects.filter(evaluation=evaluation))


def list_awaiting(evaluation: Evaluation) -> list[AwaitingSlot]:
    """Return the slots that the evaluation lacks but a current run or a key answers, the most answered first."""
    kits = Kit.objects.filter(evaluation=evaluation, active=False).exclude(slot__in=evaluation.slots.values("name"))
    given = Exists(RunLine.objects.filter(response=OuterRef("pk"), run__state=Run.State.CURRENT))
    counts = _count_by_slot(Response.objects.filter(Q(given) | Q(verdict__gt=""), kit__in=kits))
    return sorted(map(AwaitingSlot._make, counts.items()), key=lambda slot: (-slot.responses, slot.name))


def send_table(evaluation: Evaluation) -> HttpResponse:
    slots = [slot.to_record() for slot in evaluation.slots.filter(asked=True).order_by("pk")]
    return HttpResponse(
        write_slots(slots),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename="slots.csv")},
    )


def _count_by_slot(responses: QuerySet[Response]) -> dict[str, int]:
    return dict(responses.order_by().values_list("kit__slot").annotate(Count("pk")))
