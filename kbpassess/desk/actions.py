"""What a person can do with an item of any kind. Each function is one action, to be run by `perform`."""

from django.db.models import Q, QuerySet

from kbpassess.errors import UnknownItem
from kbpassess.work.decisions import Change, decide, retract
from kbpassess.work.leases import lease_task, release
from kbpassess.work.models import Action, Task
from kbpassess.work.outcomes import FLAG, name_skip


def skip(action: Action, *, item: int) -> None:
    """Leave an item to others, and to this person once they ask for their skipped items back."""
    _require_item(action, item)
    decide(action, [Change(item, name_skip(action.user_id), True)])
    release([item], user_id=action.user_id)


def recall_skipped(action: Action) -> None:
    aspect = name_skip(action.user_id)
    skipped = action.evaluation.tasks.filter(outcome__has_key=aspect).values_list("pk", flat=True)
    decide(action, [Change(pk, aspect, None) for pk in skipped])


def flag(action: Action, *, item: int, note: str) -> None:
    """Raise a flag for the admins, or take it down with an empty note."""
    _require_item(action, item)
    decide(action, [Change(item, FLAG, note or None)])


def undo(action: Action, *, target: str) -> None:
    hold_reopened(action, retract(action, target))


def hold_reopened(action: Action, touched: list[int]) -> None:
    """Hold the items that an undo has reopened, so that the same person can decide them again."""
    is_open = Q(verdict="")
    if action.evaluation.has_blinds:
        is_open |= Q(sole_judge__isnull=False, blinds__user=action.user_id, blinds__is_check=False)
    for task in _select_items(action).filter(is_open, pk__in=touched[:100], active=True):
        lease_task(action.evaluation, action.user_id, task)


def _select_items(action: Action) -> QuerySet[Task]:
    """A task with parts is a group of items, not one itself."""
    return action.evaluation.tasks.filter(parts=None)


def _require_item(action: Action, item: int) -> None:
    if not _select_items(action).filter(pk=item).exists():
        raise UnknownItem(item)
