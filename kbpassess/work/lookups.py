"""Finds a few tasks without walking the pool."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from kbpassess.work.models import Task


def select_by_id(evaluation: int, kind: str, ids: Collection[int] | QuerySet) -> QuerySet[Task]:
    """Return those of the ids that are active tasks of this evaluation and kind.

    A planner without statistics takes an index that begins with the evaluation for the narrowest, and reads all of
    it. Adding nought hides that column, so that it starts from the ids.
    """
    return Task.objects.alias(owner=F("evaluation") + 0).filter(pk__in=ids, owner=evaluation, kind=kind, active=True)
