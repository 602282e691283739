"""Selecting an evaluation's mentions."""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import LinkProposal, Mention
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Authority, Task
from kbpassess.work.outcomes import VERDICT
from linking import records
from linking.spans import Span


def match_proposals(**conditions: object) -> Q:
    """Return a filter for tasks. Unlike a join, it need not read every one of the wide rows."""
    return Q(pk__in=LinkProposal.objects.filter(**conditions).values("pk"))


LACKING = match_proposals(lacking__gt="", lacking=F("mention__verdict"))
"""Mentions whose decision names an entry that the base does not have."""


def select_mentions(evaluation: Evaluation) -> QuerySet[Mention]:
    return Mention.objects.filter(evaluation=evaluation, kind=Mention.KIND, active=True)


def select_tasks(evaluation: Evaluation) -> QuerySet[Task]:
    """Return the same mentions as bare tasks, which the queue's index can count and order by itself."""
    return evaluation.tasks.filter(kind=Mention.KIND, active=True)


def select_reviewed(evaluation: Evaluation) -> QuerySet:
    """Return the ids of the mentions that a person has decided."""
    by_people = select_standing().filter(action__evaluation=evaluation, action__authority__gt=Authority.IMPORT)
    return by_people.filter(aspect=VERDICT, task__kind=Mention.KIND).values("task").distinct()


def load_mentions(evaluation: Evaluation) -> list[records.Mention]:
    rows = select_mentions(evaluation).order_by("pk").values_list(*Mention.RECORD)
    return [records.Mention._make(row) for row in rows]


def load_regions(evaluation: Evaluation) -> list[Span]:
    return [Span._make(row) for row in evaluation.quote_regions.values_list("docid", "beg", "end")]


def find_mentions(evaluation: Evaluation, column: str, values: Iterable[str]) -> list[Mention]:
    """Return, in the order of their import, the mentions that have any of these values in the column."""
    mentions = select_mentions(evaluation).select_related("suggestion")
    matches = (Mention.objects.filter(**{f"{column}__in": some}).values("pk") for some in batch(set(values)))
    found = (mention for ids in matches for mention in mentions.filter(pk__in=ids))
    return sorted(found, key=lambda mention: mention.pk)
