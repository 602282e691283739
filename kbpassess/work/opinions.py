"""What each person said, as opposed to what stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models.fields.json import KT

from kbpassess.errors import Refusal, UnknownItem
from kbpassess.evaluations.models import Evaluation
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import Change, decide, select_standing
from kbpassess.work.models import Action, Authority, Decision
from kbpassess.work.outcomes import BLIND, CHECK, SENT_BACK, VERDICT
from validation.records import Verdict


class Opinion(NamedTuple):
    """`is_blind` says that it was given with no other verdict in sight: as the first, or as a second opinion."""

    task: int
    user: int
    label: str
    at: datetime
    is_blind: bool


class CheckAnswer(NamedTuple):
    task: int
    user: int
    label: str
    truth: str
    at: datetime


def load_opinions(evaluation: Evaluation, kind: str | None = None, *, skip_sole: bool = False) -> list[Opinion]:
    """Return each person's latest verdict on each task, leaving out what was undone, withdrawn or sent back.

    An admin who gave a second opinion and later ruled on the task is represented by the opinion.
    `skip_sole` leaves out the tasks that have a `sole_judge`, which already says whose opinion they hold.
    """
    # An imported key is nobody's opinion, and matters only where a person has decided too.
    touched = Decision.objects.filter(action__in=evaluation.actions.exclude(authority=Authority.IMPORT).values("pk"))
    decisions = select_standing().filter(task__in=touched.values("task"))
    if kind:
        decisions = decisions.filter(task__kind=kind)
    if skip_sole:
        decisions = decisions.filter(task__sole_judge=None)
    blind = set(decisions.filter(aspect__startswith=BLIND).values_list("task", "action"))
    columns = ("task", "aspect", "value", "action", "action__user", "action__authority", "action__created_at")
    said: dict[int, dict[int | None, Opinion]] = defaultdict(dict)
    rows = decisions.filter(aspect__in=[VERDICT, SENT_BACK]).order_by("pk").values_list(*columns)
    for task, aspect, value, action, user, authority, at in rows:
        so_far = said[task]
        if aspect == SENT_BACK and not value["of"]:
            so_far.clear()
        elif aspect == SENT_BACK or value is None:
            so_far.pop(value["of"] if value else user, None)
        elif authority == Authority.IMPORT:
            so_far[None] = Opinion(task, 0, value["label"], at, is_blind=False)
        elif not (authority == Authority.ADMIN and len(so_far) > 1 and user in so_far and so_far[user].is_blind):
            is_first = next(iter(so_far), user) == user
            so_far[user] = Opinion(task, user, value["label"], at, is_first or (task, action) in blind)
    return [opinion for opinions in said.values() for user, opinion in opinions.items() if user]


def load_check_answers(evaluation: Evaluation) -> list[CheckAnswer]:
    """Return each person's latest answer to each hidden check, against the trusted verdict that stands now."""
    return list({(answer.task, answer.user): answer for answer in stream_answers(evaluation, CHECK)}.values())


def stream_answers(evaluation: Evaluation, prefix: str, *, user: int | None = None) -> Iterator[CheckAnswer]:
    answers = select_standing().filter(action__evaluation=evaluation, aspect__startswith=prefix, task__verdict__gt="")
    answers = answers.exclude(task__outcome__verdict__authority=Authority.ASSESSOR.value)
    if user:
        answers = answers.filter(action__user=user)
    columns = ("task", "action__user", KT("value__label"), "task__verdict", "action__created_at")
    for task, person, label, truth, at in answers.order_by("pk").values_list(*columns):
        yield CheckAnswer(task, person, simplify(str(label)), simplify(truth), at)


def simplify(label: str) -> str:
    """Being already known belongs to a class, and is often not on offer, so nobody is tested on it."""
    return Verdict.CORRECT.value if label == Verdict.REDUNDANT else label


def send_back(action: Action, *, items: Collection[int], note: str, of: int | None = None) -> None:
    """Set aside the verdicts given so far, or only those of one person. They stay in the history."""
    if action.authority < Authority.ADMIN:
        raise Refusal("Only an admin can send work back.")
    for some in batch(sorted(set(items))):
        found = action.evaluation.tasks.filter(pk__in=some, parts=None).values_list("pk", flat=True)
        if unknown := set(some) - set(found):
            raise UnknownItem(min(unknown))
        decide(action, [Change(item, SENT_BACK, {"note": note, "of": of}) for item in some])
