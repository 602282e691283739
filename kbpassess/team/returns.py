"""Sending all of a person's work back for judging, and taking that back."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db.models import Count
from django.shortcuts import get_object_or_404

from kbpassess.accounts.models import User
from kbpassess.assessment.verdicts import class_uncovered
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.team.subjects import find_subject
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import perform, settle
from kbpassess.work.models import Action
from kbpassess.work.opinions import load_opinions, send_back


class Worker(NamedTuple):
    person: str
    is_member: bool
    verdicts: int


class Return(NamedTuple):
    id: int
    person: str
    by: str
    at: datetime
    items: int
    is_undone: bool


def list_workers(evaluation: Evaluation) -> list[Worker]:
    """Return everyone who has verdicts that could be sent back, whether or not they still belong."""
    kind = find_subject(evaluation).kind
    counts = Counter(opinion.user for opinion in load_opinions(evaluation, kind, skip_sole=True))
    once = evaluation.tasks.filter(kind=kind, sole_judge__isnull=False)
    counts.update(dict(once.values_list("sole_judge").annotate(Count("pk"))))
    members = set(evaluation.members.values_list("user", flat=True))
    users = User.objects.filter(pk__in=counts).order_by("username")
    return [Worker(user.username, user.pk in members, counts[user.pk]) for user in users]


def list_returns(evaluation: Evaluation) -> list[Return]:
    actions = evaluation.actions.filter(kind=return_work.__name__).annotate(
        items=Count("decisions__task", distinct=True)
    )
    rows = actions.order_by("-pk").values_list("pk", "arguments", "user__username", "created_at", "items", "undone_by")
    return [Return(pk, given["person"], by, at, items, bool(undo)) for pk, given, by, at, items, undo in rows]


def send_work_back(admin: Membership, *, person: str, note: str = "", request_id: UUID | None = None) -> None:
    perform(admin, request_id or uuid4(), return_work, person=person, note=note)
    find_subject(admin.evaluation).note_change(admin.evaluation)


def restore_work(admin: Membership, pk: int) -> None:
    """Undo a return, whichever admin made it. Verdicts given since then stay, as second opinions."""
    perform(admin, uuid4(), undo_return, target=get_object_or_404(admin.evaluation.actions, pk=pk).pk)
    find_subject(admin.evaluation).note_change(admin.evaluation)


def return_work(action: Action, *, person: str, note: str) -> None:
    user = User.objects.filter(username=person).values_list("pk", flat=True).first()
    opinions = load_opinions(action.evaluation, find_subject(action.evaluation).kind)
    items = [opinion.task for opinion in opinions if opinion.user == user]
    if not items:
        raise Refusal(f"{person} has no verdicts here to send back.")
    send_back(action, items=items, note=note, of=user)
    for some in batch(items):
        class_uncovered(action, some)


def undo_return(action: Action, *, target: int) -> None:
    earlier = action.evaluation.actions.filter(pk=target, kind=return_work.__name__, undone_by=None).first()
    if earlier is None:
        raise Refusal("That work was not sent back, or has been restored already.")
    Action.objects.filter(pk=action.pk).update(undoes=earlier)
    touched = sorted(set(earlier.decisions.values_list("task", flat=True)))
    settle(action.evaluation, touched)
    for some in batch(touched):
        class_uncovered(action, some)
