"""Hands out tasks in their stored order, never the same one to two people. What that order is, is decided elsewhere."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work.models import Lease, Task
from kbpassess.work.outcomes import name_skip

LEASE_TIME = timedelta(minutes=5)


class _Held(NamedTuple):
    task: int
    group: int | None
    kind: str
    user: int


def select_waiting(evaluation: Evaluation, kind: str) -> QuerySet[Task]:
    return evaluation.tasks.filter(kind=kind, active=True, verdict="")


def lease_next(member: Membership, kind: str, *, count: int, keep: Sequence[int] = ()) -> list[int]:
    """Return up to `count` tasks that the member now holds, and let go of any others of this kind.

    Those in `keep` come first where they can still be had, then those held already, then the head of the queue.
    """
    evaluation = member.evaluation
    with evaluation.lock():
        leases = _list_live(evaluation)
        theirs = [lease for lease in leases if lease.user != member.user_id]
        ours = [lease.task for lease in leases if lease.user == member.user_id and lease.kind == kind]
        taken = [lease.task for lease in theirs]
        free = select_waiting(evaluation, kind).exclude(outcome__has_key=name_skip(member.user_id))
        free = free.exclude(pk__in=taken).exclude(group__in=taken)

        wanted = list(dict.fromkeys([*keep, *ours]))
        group_of = dict(free.filter(pk__in=wanted).values_list("pk", "group"))
        held = {pk: group_of[pk] for pk in wanted if pk in group_of}
        held = dict(list(held.items())[:count])
        queue = free.order_by("position", "pk").values_list("pk", "group")
        while len(held) < count:
            busy = {*held.values(), *(lease.group for lease in theirs)} - {None}
            # Sharing a group with a colleague is better than sitting idle.
            task = queue.exclude(pk__in=held).exclude(group__in=busy).first() or (None if held else queue.first())
            if task is None:
                break
            held[task[0]] = task[1]

        release(set(ours) - set(held), user_id=member.user_id)
        _grant(evaluation, member.user_id, held)
        return list(held)


def lease_task(evaluation: Evaluation, user_id: int | None, task: Task) -> bool:
    """Hold one task, or one whole group, unless a colleague holds it or its group; return whether it is held."""
    with evaluation.lock():
        if any(lease.user != user_id and lease.task in (task.pk, task.group_id) for lease in _list_live(evaluation)):
            return False
        _grant(evaluation, user_id, [task.pk])
        return True


def list_held_by_others(member: Membership) -> set[int]:
    live = member.evaluation.leases.filter(expires_at__gt=timezone.now())
    return set(live.exclude(user=member.user).values_list("task", flat=True))


def release(task_ids: Collection[int], *, user_id: int | None) -> None:
    if task_ids and user_id:
        Lease.objects.filter(task__in=task_ids, user_id=user_id).delete()


def release_all(member: Membership, kind: str, *, keep: int = 0) -> None:
    held = member.evaluation.leases.filter(user=member.user, task__kind=kind).exclude(task=keep)
    release(list(held.values_list("task", flat=True)), user_id=member.user_id)


def _list_live(evaluation: Evaluation) -> list[_Held]:
    live = evaluation.leases.filter(expires_at__gt=timezone.now()).order_by("pk")
    return [_Held._make(row) for row in live.values_list("task", "task__group", "task__kind", "user")]


def _grant(evaluation: Evaluation, user_id: int | None, task_ids: Iterable[int]) -> None:
    """Start or renew leases, taking over any that have expired."""
    expires_at = timezone.now() + LEASE_TIME
    leases = [Lease(task_id=pk, evaluation=evaluation, user_id=user_id, expires_at=expires_at) for pk in task_ids]
    Lease.objects.bulk_create(
        leases, update_conflicts=True, unique_fields=["task"], update_fields=["user", "expires_at"]
    )
