"""Practice: items with known verdicts, and feedback. An answer is a personal aspect, which no key or model reads."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from django.db.models import QuerySet
from rest_framework import serializers

from kbpassess.desk.requests import ActionRequest, IdField
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.team.subjects import find_subject, select_known
from kbpassess.work.decisions import Change, decide
from kbpassess.work.models import Action, Task
from kbpassess.work.opinions import stream_answers
from kbpassess.work.outcomes import PRACTICE, name_own, name_skip
from linking.records import NIL, is_nil
from validation.records import Verdict


class Feedback(NamedTuple):
    """On the latest answer, with the tally so far. `said` and `expected` are worded for people."""

    item: int
    name: str
    said: str
    expected: str
    is_right: bool
    right: int
    answered: int


def select_exercises(evaluation: Evaluation) -> QuerySet[Task]:
    """An item that was ever dealt blind stays out, so that practice never reveals a check."""
    return select_known(evaluation).filter(hidden_check=None, blinds=None)


def deal_practice(member: Membership, *, count: int, keep: Sequence[int] = ()) -> list[int]:
    """Return up to `count` items that the member has not practised on, with each sort of verdict equally likely."""
    done = [name_own(PRACTICE, member.user_id), name_skip(member.user_id)]
    left = select_exercises(member.evaluation).exclude(outcome__has_any_keys=done).values_list("pk", flat=True)
    kept = set(left.filter(pk__in=keep))
    hand = [pk for pk in keep if pk in kept][:count]
    while len(hand) < count:
        rest = left.exclude(pk__in=hand).order_by("key")
        heads = [pk for stratum in find_subject(member.evaluation).strata for pk in rest.filter(stratum)[:1]]
        if not heads:
            break
        hand.append(Random(f"{member.evaluation.seed} {member.user_id} {heads}").choice(heads))
    return hand


def practise(action: Action, *, item: int, label: str) -> None:
    if not select_exercises(action.evaluation).filter(pk=item).exists():
        raise Refusal(f"Item {item} is not one to practise on.")
    if action.evaluation.is_linking:
        label = NIL if is_nil(label) else label
    elif label not in [verdict.value for verdict in Verdict]:
        raise Refusal(f"“{label}” is not a verdict.")
    decide(action, [Change(item, name_own(PRACTICE, action.user_id), {"label": label})])


def give_feedback(member: Membership) -> Feedback | None:
    evaluation, subject = member.evaluation, find_subject(member.evaluation)
    answers = list(stream_answers(evaluation, PRACTICE, user=member.user_id))
    if not answers:
        return None
    last = answers[-1]
    marks = {answer.task: answer.label == answer.truth for answer in answers}
    name = Task.objects.values_list(subject.name, flat=True).get(pk=last.task)
    said, expected = (subject.word_label(evaluation, label) for label in (last.label, last.truth))
    return Feedback(last.task, name, said, expected, last.label == last.truth, sum(marks.values()), len(marks))


class PracticeAnswer(ActionRequest):
    act = practise

    item = IdField()
    label = serializers.CharField(max_length=200, help_text="A verdict, or in linking an entry's id or NIL.")  # type: ignore[assignment]


REQUESTS: dict[str, type[ActionRequest]] = {"practise": PracticeAnswer}
