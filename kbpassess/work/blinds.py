"""Second opinions and hidden checks: items that have a verdict, and that a person judges as if they had none."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Case, CharField, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import Change, draw_lot
from kbpassess.work.mixing import OVERRULED
from kbpassess.work.models import Action, Authority, Blind, Decision, Task
from kbpassess.work.outcomes import BLIND, CHECK, VERDICT, name_own
from kbpassess.work.shares import UNITS

_FROM_THE_QUEUE = ("judge", "link_mention")
"""The kinds of action by which an admin may give a mere opinion. Any other verdict of theirs is a ruling."""


class Veiled(NamedTuple):
    """A task whose `verdict` a person must not see. They are `shown` their own answer, or nothing."""

    group: int | None
    active: bool
    position: int
    verdict: str
    shown: str


def find_blinds(evaluation: Evaluation, user: int | None, tasks: Collection[Task], *, is_admin: bool) -> dict[int, str]:
    """Return the tasks whose verdicts this person must not see, each with the aspect that takes their answer."""
    judged = [task.pk for task in tasks if task.verdict and task.outcome[VERDICT]["by"] != user]
    blinds: dict[int, str] = {}
    for some in batch(judged if evaluation.has_blinds else ()):
        blind = _select_blind(Task.objects.filter(pk__in=some), evaluation, user, is_admin=is_admin)
        blinds |= dict(blind.values_list("pk", "aspect"))
    return blinds


def load_veiled(member: Membership) -> dict[int, Veiled]:
    """Return every task of the evaluation that counts and lists must show otherwise to this member."""
    evaluation, user = member.evaluation, member.user_id
    if not evaluation.has_blinds:
        return {}
    own = [name_own(CHECK, user), name_own(BLIND, user)]
    answers = Decision.objects.filter(action__user=user, action__evaluation=evaluation, aspect__in=own)
    due = Task.objects.filter(_match_due(evaluation), evaluation=evaluation, kind__in=list(UNITS))
    dealt = Blind.objects.filter(user=user)
    # Each of these has an index, so the rule is tried on few tasks.
    few = due.values("pk").union(*(rows.values("task") for rows in (answers, dealt, evaluation.hidden_checks)))
    blind = _select_blind(Task.objects.filter(pk__in=few), evaluation, user, is_admin=member.is_admin)
    shown = Coalesce(*(_read_text(f"{aspect}__label") for aspect in own), Value(""))
    rows = blind.annotate(shown=shown).exclude(verdict=F("shown")).values_list("evaluation", "pk", *Veiled._fields)
    return {pk: Veiled._make(row) for owner, pk, *row in rows if owner == evaluation.pk}


def list_unseen(veiled: Mapping[int, Veiled]) -> set[int]:
    return {pk for pk, task in veiled.items() if not task.shown}


def veil(member: Membership, tasks: Collection[Task]) -> set[int]:
    """Make these instances show only the member's own answer where they are blind; return the ids of those."""
    blinds = find_blinds(member.evaluation, member.user_id, tasks, is_admin=member.is_admin)
    for task in tasks:
        if task.pk in blinds:
            answer = task.outcome.get(blinds[task.pk])
            conceal(task, answer and answer | {"by": member.user_id, "authority": Authority.ASSESSOR})
    return set(blinds)


def conceal(task: Task, own: dict[str, Any] | None = None) -> None:
    """Strip an instance of everything that others decided, flags too, since a note may give a verdict away."""
    task.outcome, task.verdict = ({VERDICT: own}, own["label"]) if own else ({}, "")


def lift_veil(member: Membership, task: int) -> None:
    """An admin who opens an item's own page sees its history, so can no longer judge it blind."""
    if member.is_admin and member.evaluation.has_blinds:
        Blind.objects.filter(user=member.user_id, task__id=task).delete()


def route_verdicts(action: Action, verdicts: Mapping[Task, dict[str, Any]]) -> list[Change]:
    """Return the changes that record these verdicts. An answer to a hidden check is no verdict on its task.

    An admin's action loses its authority if it is one of the two opinions on a double-judged task.
    """
    is_admin = action.authority == Authority.ADMIN
    blinds: dict[int, str] = {}
    if not is_admin or action.kind in _FROM_THE_QUEUE:
        blinds = find_blinds(action.evaluation, action.user_id, verdicts, is_admin=is_admin)
        if is_admin and (blinds or _is_first_of_two(action.evaluation, verdicts)):
            action.authority = Authority.ASSESSOR
            action.save(update_fields=["authority"])
    changes = []
    for task, verdict in verdicts.items():
        aspect = blinds.get(task.pk, "")
        if aspect:
            changes.append(Change(task.pk, aspect, verdict))
        if not aspect.startswith(CHECK):
            changes.append(Change(task.pk, VERDICT, verdict))
    return changes


def _select_blind(tasks: QuerySet[Task], evaluation: Evaluation, user: int | None, *, is_admin: bool) -> QuerySet[Any]:
    """Keep the tasks that are blind for the person, and give each the `aspect` that takes their answer.

    For an assessor a check is blind from when it is marked, unless they have judged it. An admin chose the checks,
    and is blind only between being dealt an item and answering it.
    """
    check, second = name_own(CHECK, user), name_own(BLIND, user)
    dealt = Blind.objects.filter(user=user, task=OuterRef("pk"))
    is_check, is_second = Q(Exists(dealt.filter(is_check=True))), Q(Exists(dealt))
    if is_admin:
        tasks = tasks.exclude(outcome__has_any_keys=[check, second])
    else:
        judged = Decision.objects.filter(task=OuterRef("pk"), aspect=VERDICT, action__user=user)
        is_marked = Q(hidden_check__isnull=False) & ~OVERRULED & ~Q(Exists(judged))
        is_check |= Q(outcome__has_key=check) | (is_marked & ~is_second)
        is_second |= Q(outcome__has_key=second) | (_match_due(evaluation) & ~Q(sole_judge=user))
    others = tasks.exclude(verdict="").alias(by=Coalesce(_read_text(f"{VERDICT}__by"), Value(""))).exclude(by=str(user))
    aspect = Case(When(is_check, Value(check)), default=Value(second))
    return others.filter(is_check | is_second).annotate(aspect=aspect)


def _match_due(evaluation: Evaluation) -> Q:
    return Q(sole_judge__isnull=False, lot__lt=evaluation.double_share)


def _read_text(path: str) -> Cast:
    return Cast(KT(f"outcome__{path}"), CharField())


def _is_first_of_two(evaluation: Evaluation, tasks: Iterable[Task]) -> bool:
    chosen = [draw_lot(evaluation.seed, task.pk) < evaluation.double_share for task in tasks]
    return any(chosen) and not any(task.verdict for task in tasks)
