"""Assigning queries or documents to people, and seeing what they hold."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q, TextField
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from django.utils import timezone

from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership, Sharing
from kbpassess.team.subjects import find_subject
from kbpassess.work.bulk import batch
from kbpassess.work.models import Assignment
from kbpassess.work.shares import UNITS, stamp_tasks


class Unit(NamedTuple):
    """A query, or in linking a document."""

    id: str
    name: str
    total: int
    waiting: int
    person: str | None


class Hold(NamedTuple):
    person: str
    item: int
    kind: str
    name: str
    expires_at: datetime


def list_units(evaluation: Evaluation) -> list[Unit]:
    kind = find_subject(evaluation).kind
    tasks = evaluation.tasks.filter(kind=kind, active=True).values_list(UNITS[kind])
    counts = tasks.annotate(total=Count("pk"), waiting=Count("pk", filter=Q(verdict="")))
    names = dict(evaluation.queries.values_list("key", "name"))
    people = dict(evaluation.assignments.values_list("unit", "member__user__username"))
    found = {unit: (total, waiting) for unit, total, waiting in counts}
    return [Unit(u, names.get(u, ""), *found.get(u, (0, 0)), people.get(u)) for u in sorted({*found, *names, *people})]


def filter_units(units: list[Unit], *, q: str = "", unassigned: bool = False) -> list[Unit]:
    found = (unit for unit in units if q.casefold() in f"{unit.id} {unit.name} {unit.person or ''}".casefold())
    return [unit for unit in found if not (unassigned and unit.person)]


def set_sharing(evaluation: Evaluation, sharing: str) -> None:
    with evaluation.lock():
        evaluation.sharing = sharing
        evaluation.save(update_fields=["sharing"])
        if sharing != Sharing.QUEUE:
            stamp_tasks(evaluation, find_subject(evaluation).kind)


def assign(evaluation: Evaluation, *, units: Collection[str], person: str | None) -> None:
    """Give units to a person, or with no person to nobody."""
    if unknown := set(units) - {unit.id for unit in list_units(evaluation)}:
        raise Refusal(f"This evaluation has no {find_subject(evaluation).unit} “{min(unknown)}”.")
    with evaluation.lock():
        _store(evaluation, dict.fromkeys(units, _find_members(evaluation, [person])[0] if person else None))


def deal_out(evaluation: Evaluation, *, people: Collection[str]) -> int:
    """Deal the unassigned units, largest first, each to whoever then has least waiting; return how many."""
    units = list_units(evaluation)
    with evaluation.lock():
        members = {member.user.username: member for member in _find_members(evaluation, people)}
        loads = {name: [sum(u.waiting for u in units if u.person == name), 0] for name in members}
        owners: dict[str, Membership | None] = {}
        for unit in sorted((unit for unit in units if not unit.person), key=lambda unit: -unit.waiting):
            name = min(loads, key=lambda name: (loads[name] if unit.waiting else loads[name][1:], name))
            owners[unit.id] = members[name]
            loads[name] = [loads[name][0] + unit.waiting, loads[name][1] + 1]
        _store(evaluation, owners)
    return len(owners)


def list_holds(evaluation: Evaluation) -> list[Hold]:
    live = evaluation.leases.filter(expires_at__gt=timezone.now()).order_by("user__username", "task")
    name = Coalesce(
        f"task__{find_subject(evaluation).name}", "task__parts__response__kit__query", output_field=TextField()
    )
    rows = live.values_list("user__username", "task", "task__kind", name, "expires_at").distinct()
    return [Hold(person, item, kind, name or "", until) for person, item, kind, name, until in rows]


def release_hold(evaluation: Evaluation, item: int) -> None:
    """Free an item for others. A verdict that its holder still sends is kept."""
    with evaluation.lock():
        evaluation.leases.filter(task=get_object_or_404(evaluation.tasks, pk=item)).delete()


def _find_members(evaluation: Evaluation, names: Collection[str]) -> list[Membership]:
    members = [member for member in evaluation.members.select_related("user") if member.user.username in names]
    if unknown := set(names) - {member.user.username for member in members}:
        raise Refusal(f"{min(unknown)} is not a member of this evaluation.")
    if not members:
        raise Refusal("Choose at least one person.")
    return members


def _store(evaluation: Evaluation, owners: dict[str, Membership | None]) -> None:
    """Assigning anything ends the single queue, or it would have no effect."""
    for some in batch(owners):
        evaluation.assignments.filter(unit__in=some).delete()
    new = [Assignment(evaluation=evaluation, unit=unit, member=member) for unit, member in owners.items() if member]
    Assignment.objects.bulk_create(new)
    set_sharing(evaluation, Sharing.OWN_FIRST if new and evaluation.sharing == Sharing.QUEUE else evaluation.sharing)
