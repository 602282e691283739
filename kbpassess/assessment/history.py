"""Who decided what, and when."""

from typing import Any, NamedTuple

from django.db.models import Max, QuerySet

from kbpassess.evaluations.models import Membership
from kbpassess.pool.models import CLASS, VERDICT_LABELS, Response
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Action, Decision
from kbpassess.work.outcomes import FLAG, VERDICT


class Event(NamedTuple):
    action: Action
    text: str
    is_undone: bool


def select_own_verdicts(member: Membership, responses: QuerySet[Response] | None = None) -> QuerySet[Decision]:
    """Return the member's latest verdict on each response, newest first."""
    own = select_standing().filter(action__evaluation=member.evaluation, action__user=member.user, aspect=VERDICT)
    if responses is not None:
        own = own.filter(task__in=responses.values("pk"))
    latest = own.values("task").annotate(latest=Max("pk")).values("latest")
    return Decision.objects.filter(pk__in=latest).select_related("action", "task__response__kit").order_by("-pk")


def list_events(response: Response) -> list[Event]:
    decisions = response.decisions.select_related("action__user", "action__undone_by").order_by("pk")
    return [Event(d.action, _describe(d), hasattr(d.action, "undone_by")) for d in decisions]


def _describe(decision: Decision) -> str:
    value: Any = decision.value
    if decision.aspect == VERDICT:
        marks = ", ".join(f"{name} {code}" for name, code in value["marks"].items())
        return VERDICT_LABELS[value["label"]] + (f" ({marks})" if marks else "")
    if decision.aspect == CLASS:
        return f"Put in class {value}" if value else "Taken out of its class"
    if decision.aspect == FLAG:
        return f"Flagged: {value}" if value else "Flag taken down"
    return "Skipped" if value else "Taken up again"
