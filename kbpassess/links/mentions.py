"""Selecting an evaluation's mentions."""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import Mention
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import VERDICT
from linking import records

LACKING = Q(verdict__gt="", suggestion__lacking=F("verdict"))
"""Mentions whose decision names an entry that the base does not have."""


def select_mentions(evaluation: Evaluation) -> QuerySet[Mention]:
    return Mention.objects.filter(evaluation=evaluation, kind=Mention.KIND, active=True)


def select_reviewed(evaluation: Evaluation) -> QuerySet:
    """Return the ids of the mentions that a person has decided."""
    by_people = select_standing().filter(action__evaluation=evaluation, action__authority__gt=Authority.IMPORT)
    return by_people.filter(aspect=VERDICT).values("task").distinct()


def load_mentions(evaluation: Evaluation) -> list[records.Mention]:
    rows = select_mentions(evaluation).order_by("pk").values_list(*Mention.RECORD)
    return [records.Mention._make(row) for row in rows]


def find_mentions(evaluation: Evaluation, column: str, values: Iterable[str]) -> list[Mention]:
    """Return, in the order of their import, the mentions that have any of these values in the column."""
    mentions = select_mentions(evaluation).select_related("suggestion")
    found = (mention for some in batch(set(values)) for mention in mentions.filter(**{f"{column}__in": some}))
    return sorted(found, key=lambda mention: mention.pk)
