"""What goes into a person's queue beside the waiting tasks: second opinions and hidden checks."""

from random import Random

from django.db.models import Exists, OuterRef, Q, QuerySet

from kbpassess.evaluations.models import Membership
from kbpassess.work.lookups import select_by_id
from kbpassess.work.models import Authority, Blind, Check, Decision, Task
from kbpassess.work.outcomes import CHECK, name_own, name_skip

CATCHING_UP, MOST_SECONDS = 2, 0.5
"""Second opinions are dealt at twice their share, so that no backlog grows, but are at most half of a queue."""

OVERRULED = Q(outcome__verdict__authority=Authority.ASSESSOR.value)
"""A check on which an assessor's verdict has replaced the imported one is no longer fit to test anyone."""


def select_seconds(member: Membership, kind: str) -> QuerySet[Task]:
    """Return the chosen tasks that have one opinion, which is someone else's."""
    evaluation = member.evaluation
    due = evaluation.tasks.filter(kind=kind, sole_judge__isnull=False, lot__lt=evaluation.double_share, active=True)
    return due.exclude(sole_judge=member.user_id).exclude(outcome__has_key=name_skip(member.user_id))


def select_open_checks(member: Membership, kind: str) -> QuerySet[Task]:
    """Return the checks that the member was dealt and has yet to answer. They need no lease."""
    dealt = Blind.objects.filter(user=member.user_id, is_check=True).values("task")
    done = Q(outcome__has_key=name_own(CHECK, member.user_id)) | Q(outcome__has_key=name_skip(member.user_id))
    return _select_known(member, kind, dealt).exclude(done)


def select_new_checks(member: Membership, kind: str) -> QuerySet[Task]:
    """Return the checks that the member has never met, whether in the queue, in practice or as their judge."""
    marked = Check.objects.filter(evaluation=member.evaluation).values("task")
    dealt = Blind.objects.filter(user=member.user_id, task=OuterRef("pk"))
    touched = Decision.objects.filter(task=OuterRef("pk"), action__user=member.user_id)
    trusted = _select_known(member, kind, marked).exclude(OVERRULED)
    return trusted.exclude(Exists(dealt)).exclude(Exists(touched))


def make_dice(member: Membership) -> Random:
    """Seeded by the member's last action, so that asking again and again changes nothing."""
    last = member.evaluation.actions.filter(user=member.user_id).order_by("-pk").values_list("pk", flat=True).first()
    return Random(f"{member.evaluation.seed} {member.user_id} {last}")


def is_check_due(member: Membership, dice: Random) -> bool:
    return dice.random() < member.evaluation.check_rate / 100


def is_second_due(member: Membership, dice: Random) -> bool:
    return dice.random() < min(MOST_SECONDS, CATCHING_UP * member.evaluation.double_share / 100)


def note_dealt(member: Membership, task: int, *, is_check: bool) -> None:
    Blind.objects.bulk_create([Blind(task_id=task, user_id=member.user_id, is_check=is_check)], ignore_conflicts=True)


def _select_known(member: Membership, kind: str, ids: QuerySet) -> QuerySet[Task]:
    return select_by_id(member.evaluation_id, kind, ids).exclude(verdict="")
