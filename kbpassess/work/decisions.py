"""Appending decisions. Every change to a task's outcome passes through here."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from kbpassess.compiled import compiled
from kbpassess.errors import Conflict, Refusal
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.pool.hops import follow_parents
from kbpassess.work.bulk import batch, insert_rows, update_rows
from kbpassess.work.models import Action, Authority, Decision, Task, fingerprint
from kbpassess.work.outcomes import VERDICT, Vote, find_sole_judge, resolve


class Change(NamedTuple):
    task: int
    aspect: str
    value: Any


def find_authority(member: Membership) -> Authority:
    return Authority.ADMIN if member.is_admin else Authority.ASSESSOR


def perform(
    member: Membership,
    request_id: UUID,
    act: Callable[..., None],
    follow_up: Callable[[Evaluation], None] | None = None,
    /,
    **arguments: Any,
) -> bool:
    """Call `act(action, **arguments)` and `follow_up` in one transaction. Return False for a repeated request id."""
    with member.evaluation.lock():
        if repeated := _read_requests(member.evaluation_id, request_id):
            if repeated != [(member.user_id, act.__name__, arguments)]:
                raise Conflict("That request id was used for something else. Send each request with an id of its own.")
            return False
        action = member.evaluation.actions.create(
            user=member.user,
            authority=find_authority(member),
            request_id=request_id,
            kind=act.__name__,
            arguments=arguments,
        )
        act(action, **arguments)
        if follow_up:
            follow_up(member.evaluation)
    return True


def decide(action: Action, changes: Collection[Change]) -> None:
    insert_rows(Decision, ["action", "task", "aspect", "value"], ((action.pk, *change) for change in changes))
    settle(action.evaluation, {change.task for change in changes})


def retract(action: Action, request_id: str) -> list[int]:
    """Make `action` undo an earlier one by the same person; return the tasks that this touched."""
    own = action.evaluation.actions.filter(user=action.user, undoes=None).exclude(pk=action.pk)
    earlier = own.filter(request_id=request_id, undone_by=None).first()
    if earlier is None:
        raise Refusal("There is nothing of yours to undo under that id.")
    Action.objects.filter(pk=action.pk).update(undoes=earlier)
    tasks = sorted(set(earlier.decisions.values_list("task", flat=True)))
    settle(action.evaluation, tasks)
    return tasks


def select_standing() -> QuerySet[Decision]:
    return Decision.objects.filter(action__undone_by=None)


def settle(evaluation: Evaluation, task_ids: Collection[int]) -> None:
    """Store on each task what its decisions now resolve to."""
    for ids in batch(task_ids):
        votes: dict[int, list[Vote]] = defaultdict(list)
        for task, *vote in _read_votes(ids):
            votes[task].append(Vote._make(vote))
        rows = (_summarise(task, votes[task], evaluation.seed) for task in ids)
        update_rows(Task, ["outcome", "verdict", "sole_judge", "lot"], rows)
    if evaluation.layout.is_cold_start:
        follow_parents(evaluation, task_ids)


def draw_lot(seed: int, task: int) -> int:
    """Return a number from 0 to 99 that owes nothing to the task's content or verdict."""
    return int(fingerprint(str(seed), str(task)), 16) % 100


def _summarise(task: int, votes: list[Vote], seed: int) -> tuple[Any, ...]:
    outcome, judge = resolve(votes), find_sole_judge(votes)
    return outcome, outcome.get(VERDICT, {}).get("label", ""), judge, judge and draw_lot(seed, task), task


@compiled
def _read_requests(evaluation: int, request_id: UUID) -> QuerySet[Action, Any]:
    return Action.objects.filter(evaluation=evaluation, request_id=request_id).values_list("user", "kind", "arguments")


@compiled
def _read_votes(tasks: list[int]) -> QuerySet[Decision, Any]:
    standing = select_standing().filter(task__in=tasks).order_by("pk")
    return standing.values_list("task", "aspect", "value", "action__user", "action__authority")
