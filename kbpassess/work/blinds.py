"""Second opinions and hidden checks: items that have a verdict, and that a person judges as if they had none."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import Change, draw_lot
from kbpassess.work.models import Action, Authority, Blind, Task
from kbpassess.work.outcomes import BLIND, CHECK, VERDICT, name_own

_FROM_THE_QUEUE = ("judge", "link_mention")
"""The kinds of action by which an admin may give a mere opinion. Any other verdict of theirs is a ruling."""


def find_blinds(evaluation: Evaluation, user: int | None, tasks: Collection[Task], *, is_admin: bool) -> dict[int, str]:
    """Return the tasks whose verdicts this person must not see, each with the aspect that takes their answer."""
    judged = [task for task in tasks if task.verdict and task.outcome[VERDICT]["by"] != user]
    if not evaluation.has_blinds or not judged:
        return {}
    dealt: dict[int, bool] = {}
    for some in batch(task.pk for task in judged):
        dealt |= dict(Blind.objects.filter(user=user, task__in=some).values_list("task", "is_check"))
    blinds = {}
    for task in judged:
        aspect = name_own(CHECK if dealt.get(task.pk) else BLIND, user)
        is_answered = aspect in task.outcome
        is_due = task.sole_judge not in (None, user) and (task.lot or 0) < evaluation.double_share
        if (task.pk in dealt and not is_answered) if is_admin else (task.pk in dealt or is_answered or is_due):
            blinds[task.pk] = aspect
    return blinds


def veil(member: Membership, tasks: Collection[Task]) -> set[int]:
    """Make these instances show only the member's own answer where they are blind; return the ids of those."""
    blinds = find_blinds(member.evaluation, member.user_id, tasks, is_admin=member.is_admin)
    for task in tasks:
        if task.pk in blinds:
            answer = task.outcome.get(blinds[task.pk])
            conceal(task, answer and answer | {"by": member.user_id, "authority": Authority.ASSESSOR})
    return set(blinds)


def veil_for_author(request_id: object, tasks: Collection[Task]) -> set[int]:
    """Veil tasks for whoever sent the request."""
    evaluation = next(iter(tasks)).evaluation
    if not evaluation.has_blinds:
        return set()
    authors = evaluation.actions.filter(request_id=str(request_id)).values("user")
    return veil(evaluation.members.get(user__in=authors), tasks)


def conceal(task: Task, own: dict[str, Any] | None = None) -> None:
    """Strip an instance of everything that others decided, flags too, since a note may give a verdict away."""
    task.outcome, task.verdict = ({VERDICT: own}, own["label"]) if own else ({}, "")


def lift_veil(member: Membership, task: int) -> None:
    """An admin who opens an item's own page sees its history, so can no longer judge it blind."""
    if member.is_admin and member.evaluation.has_blinds:
        Blind.objects.filter(user=member.user_id, task__id=task).delete()


def route_verdicts(action: Action, verdicts: Mapping[Task, dict[str, Any]]) -> list[Change]:
    """Return the changes that record these verdicts. An answer to a hidden check is no verdict on its task.

    An admin's action loses its authority if it is one of the two opinions on a double-judged task.
    """
    is_admin = action.authority == Authority.ADMIN
    blinds: dict[int, str] = {}
    if not is_admin or action.kind in _FROM_THE_QUEUE:
        blinds = find_blinds(action.evaluation, action.user_id, verdicts, is_admin=is_admin)
        if is_admin and (blinds or _is_first_of_two(action.evaluation, verdicts)):
            action.authority = Authority.ASSESSOR
            action.save(update_fields=["authority"])
    changes = []
    for task, verdict in verdicts.items():
        aspect = blinds.get(task.pk, "")
        if aspect:
            changes.append(Change(task.pk, aspect, verdict))
        if not aspect.startswith(CHECK):
            changes.append(Change(task.pk, VERDICT, verdict))
    return changes


def _is_first_of_two(evaluation: Evaluation, tasks: Iterable[Task]) -> bool:
    chosen = [draw_lot(evaluation.seed, task.pk) < evaluation.double_share for task in tasks]
    return any(chosen) and not any(task.verdict for task in tasks)
