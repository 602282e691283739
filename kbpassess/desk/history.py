"""Who decided what, and when."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, QuerySet

from kbpassess.evaluations.models import Membership
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Action, Decision, Task
from kbpassess.work.outcomes import BLIND, CHECK, FLAG, PRACTICE, SENT_BACK, VERDICT, name_own, name_skip


class Event(NamedTuple):
    action: Action
    text: str
    is_undone: bool


def select_own_verdicts(member: Membership, tasks: QuerySet | None = None) -> QuerySet[Decision]:
    """Return the member's latest verdict on each task, newest first."""
    own = select_standing().filter(action__evaluation=member.evaluation, action__user=member.user)
    own = own.filter(aspect__in=[VERDICT, name_own(CHECK, member.user_id)])
    if tasks is not None:
        own = own.filter(Exists(tasks.filter(pk=OuterRef("task"))))
    latest = own.values("task").annotate(latest=Max("pk")).values("latest")
    # Prefetched, since PostgreSQL would join every verdict before it cuts out the page.
    return Decision.objects.filter(pk__in=latest).prefetch_related("action").order_by("-pk")


def list_events(task: Task, describe: Callable[[Decision], str]) -> list[Event]:
    """`describe` words the decisions that only this kind of task has."""
    decisions = task.decisions.select_related("action__user", "action__undone_by").order_by("pk")
    decisions = decisions.exclude(aspect__startswith=BLIND).exclude(aspect__startswith=PRACTICE)
    return [Event(d.action, _describe(d) or describe(d), hasattr(d.action, "undone_by")) for d in decisions]


def _describe(decision: Decision) -> str:
    value: Any = decision.value
    if decision.aspect == SENT_BACK:
        return f"Sent back: {value['note']}" if value["note"] else "Sent back"
    if decision.aspect.startswith(CHECK):
        return f"Answered as a hidden check: {value['label']}"
    if decision.aspect == FLAG:
        return f"Flagged: {decision.value}" if decision.value else "Flag taken down"
    if decision.aspect == name_skip(decision.action.user_id):
        return "Skipped" if decision.value else "Taken up again"
    return ""
