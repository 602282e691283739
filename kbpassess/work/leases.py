"""Holds on tasks, which keep one from being handed to two people. `dealing.py` chooses the tasks."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from kbpassess.compiled import compiled
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work.bulk import insert_rows
from kbpassess.work.models import Lease, Task

LEASE_TIME = timedelta(minutes=5)


class Held(NamedTuple):
    task: int
    group: int | None
    kind: str
    user: int
    subject: str | None


def lease_task(evaluation: Evaluation, user_id: int | None, task: Task) -> bool:
    """Hold one task, or one whole group, unless a colleague holds it or its group; return whether it is held."""
    with evaluation.lock():
        if any(lease.user != user_id and lease.task in (task.pk, task.group_id) for lease in list_live(evaluation)):
            return False
        grant(evaluation, user_id, [task.pk])
        return True


def list_held_by_others(member: Membership) -> set[int]:
    return set(select_held_by_others(member.evaluation, member.user_id))


def select_held_by_others(evaluation: Evaluation, user_id: int | None) -> "QuerySet[Lease, int]":
    live = evaluation.leases.filter(expires_at__gt=timezone.now())
    return live.exclude(user=user_id).values_list("task", flat=True)


def release(task_ids: Collection[int], *, user_id: int | None) -> None:
    if task_ids and user_id:
        Lease.objects.filter(task__in=task_ids, user_id=user_id).delete()


def release_all(member: Membership, kind: str, *, keep: int = 0) -> None:
    held = member.evaluation.leases.filter(user=member.user, task__kind=kind).exclude(task=keep)
    release(list(held.values_list("task", flat=True)), user_id=member.user_id)


def list_live(evaluation: Evaluation) -> list[Held]:
    return [Held._make(row) for row in _read_live(evaluation.pk, timezone.now())]


@compiled
def _read_live(evaluation: int, now: datetime) -> QuerySet[Lease, Any]:
    live = Lease.objects.filter(evaluation=evaluation, expires_at__gt=now).order_by("pk")
    return live.values_list("task", "task__group", "task__kind", "user", "task__proposal__subject")


def grant(evaluation: Evaluation, user_id: int | None, task_ids: Iterable[int]) -> None:
    """Start or renew leases, taking over any that have expired. Callers hold the evaluation's lock."""
    expires_at = connection.ops.adapt_datetimefield_value(timezone.now() + LEASE_TIME)
    leases = ((pk, evaluation.pk, user_id, expires_at) for pk in task_ids)
    insert_rows(Lease, ["task", "evaluation", "user", "expires_at"], leases, replace=True)
