"""Whose share of the work a task is. Assignments are copied onto tasks, so that each share has its own index."""

from kbpassess.evaluations.models import Evaluation, Membership, Sharing
from kbpassess.work.bulk import update_rows
from kbpassess.work.models import Task

UNITS = {"response": "response__kit__query", "mention": "mention__docid"}
"""For each kind of task that can be assigned, the way to what it is assigned by."""

NOBODY = 0


def list_shares(member: Membership, kind: str) -> list[int | None]:
    """Return the assignees whose tasks the member draws from, in turn. None stands for the whole queue."""
    evaluation = member.evaluation
    if evaluation.sharing == Sharing.QUEUE or kind not in UNITS:
        return [None]
    stamp_tasks(evaluation, kind, after=evaluation.assigned_through)
    return [member.user_id, NOBODY] if evaluation.sharing == Sharing.OWN_FIRST else [member.user_id]


def stamp_tasks(evaluation: Evaluation, kind: str, *, after: int = 0) -> None:
    """Bring the assignee of tasks with ids above `after` up to date, as those of a later upload need."""
    newest = Task.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    if newest <= after:
        return
    owners = dict(evaluation.assignments.values_list("unit", "member__user"))
    rows = evaluation.tasks.filter(kind=kind, pk__gt=after).values_list("pk", UNITS[kind], "assignee")
    changed = [(owners.get(unit, NOBODY), pk) for pk, unit, owner in rows if owner != owners.get(unit, NOBODY)]
    update_rows(Task, ["assignee"], changed)
    evaluation.assigned_through = newest
    evaluation.save(update_fields=["assigned_through"])
