"""A person's own links."""

from django.db.models import QuerySet

from kbpassess.desk.history import select_own_verdicts
from kbpassess.evaluations.models import Membership
from kbpassess.links.mentions import select_mentions
from kbpassess.work.models import Decision
from linking.names import fold
from linking.records import NIL


def select_history(member: Membership, *, q: str = "", nil: bool | None = None) -> QuerySet[Decision]:
    """`q` is part of a name. `nil` keeps only NILs, or only links to entries."""
    mentions = select_mentions(member.evaluation).filter(folded__contains=fold(q))
    decisions = select_own_verdicts(member, mentions).prefetch_related("task__mention")
    return decisions if nil is None else (decisions.filter if nil else decisions.exclude)(value__label=NIL)
