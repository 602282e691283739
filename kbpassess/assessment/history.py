"""A person's own verdicts on responses."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from kbpassess.desk.history import select_own_verdicts
from kbpassess.evaluations.models import Membership
from kbpassess.pool.responses import match_search, select_pool
from kbpassess.work.models import Decision


def select_history(member: Membership, filters: Mapping[str, Any]) -> QuerySet[Decision]:
    """Filter by `q` (words) and by `verdict`."""
    evaluation = member.evaluation
    found = select_pool(evaluation).filter(match_search(evaluation, filters["q"])) if "q" in filters else None
    decisions = select_own_verdicts(member, found).prefetch_related("task__response__kit")
    return decisions.filter(value__label=filters["verdict"]) if "verdict" in filters else decisions
