"""Equivalence classes. A class is a number within its kit; belonging to it is a decision about a response."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db.models import QuerySet

from kbpassess.compiled import compiled
from kbpassess.errors import Refusal, UnknownItem
from kbpassess.evaluations.models import KnownFiller
from kbpassess.pool.models import CLASS, Kit, Response, name_known
from kbpassess.work.bulk import update_rows
from kbpassess.work.decisions import Change, decide
from kbpassess.work.models import Action
from linking.names import compare_names, fold
from validation.records import RIGHT, Verdict

NEW: Literal["new"] = "new"
ClassChoice = int | Literal["new"]

MAX_CLASS = 900_000
"""Leaves room for new classes below 1,000,000, where the official scorers' own numbers begin."""


@dataclass(frozen=True)
class EquivalenceClass:
    number: int
    known: bool
    members: list[Response]

    @property
    def fillers(self) -> list[str]:
        """Its spellings, the commonest first."""
        counts = Counter(member.filler for member in self.members)
        return sorted(counts, key=lambda filler: (-counts[filler], -len(filler), filler))

    @property
    def parents(self) -> list[str]:
        """At hop 1, a filler for each class of its members' parents."""
        return list({m.parent_class: m.parent.filler for m in reversed(self.members) if m.parent}.values())


def list_classes(kit: Kit, *, without: Collection[int] = (), beside: Response | None = None) -> list[EquivalenceClass]:
    """At hop 1, `beside` keeps only the members whose parents are equivalent to that response's."""
    members = defaultdict(list)
    for response in _read_classable(kit.pk, hop=kit.hop):
        response.kit = kit
        is_beside = beside is None or response.parent_class == beside.parent_class
        if response.eclass and response.pk not in without and is_beside:
            members[response.eclass].append(response)
    return [EquivalenceClass(n, bool(kit.outcome.get(name_known(n))), members[n]) for n in sorted(members)]


def select_classable(kit: Kit) -> QuerySet[Response]:
    return _keep_classable(kit.responses.all(), kit.hop)


def _keep_classable(responses: QuerySet[Response], hop: int) -> QuerySet[Response]:
    responses = responses.filter(verdict__in=[*RIGHT, Verdict.INEXACT])
    return responses.exclude(Response.HELD_BACK).select_related("parent") if hop else responses


@compiled
def _read_classable(kit: int, *, hop: int) -> QuerySet[Response]:
    return _keep_classable(Response.objects.filter(kit=kit), hop).order_by("pk")


def suggest_class(filler: str, classes: Sequence[EquivalenceClass]) -> EquivalenceClass | None:
    """Return the class that a filler likely joins; none where it fits two equally, as a shared surname does."""
    fits = [max(compare_names(filler, other) for other in eclass.fillers) for eclass in classes]
    best = max(fits, default=0)
    return classes[fits.index(best)] if best == 1 or (best > 0 and fits.count(best) == 1) else None


def list_known_fillers(kit: Kit) -> list[str]:
    return _read_known_fillers(kit.evaluation_id, kit.query, kit.slot)


@compiled
def _read_known_fillers(evaluation: int, query: str, slot: str) -> QuerySet[KnownFiller, str]:
    known = KnownFiller.objects.filter(evaluation=evaluation, query=query, slot=slot)
    return known.order_by("pk").values_list("filler", flat=True)


def assign_classes(kit: Kit, responses: Sequence[Response], choice: ClassChoice | None) -> list[Change]:
    """Return the changes that put responses in the chosen class. With no choice, equal fillers share one."""
    if choice is not None:
        numbers = dict.fromkeys((response.pk for response in responses), _claim_number(kit, choice))
    else:
        found = {(m.parent_class, m.folded): c.number for c in reversed(list_classes(kit)) for m in c.members}
        numbers = {}
        for response in responses:
            answer = response.parent_class, response.folded
            if answer not in found:
                found[answer] = _claim_number(kit, NEW)
            numbers[response.pk] = response.eclass or found[answer]
    return [Change(pk, CLASS, number) for pk, number in numbers.items()]


def move(action: Action, *, items: list[int], eclass: ClassChoice) -> None:
    """Move responses to another class of their kit. Moving some to a new class splits their old one."""
    kit, responses = find_responses(action, items)
    if any(response.verdict not in (*RIGHT, Verdict.INEXACT) for response in responses):
        raise Refusal("Only a correct or inexact filler can be in a class, and one of these is no longer so.")
    decide(action, assign_classes(kit, responses, eclass))


def merge(action: Action, *, kit: int, classes: list[int]) -> None:
    """Merge classes into the first one named. What is known under one name is known under all."""
    merged = _find_classes(find_kit(action, kit), classes)
    changes = [Change(member.pk, CLASS, classes[0]) for eclass in merged[1:] for member in eclass.members]
    if any(eclass.known for eclass in merged):
        changes.append(Change(kit, name_known(classes[0]), True))
    decide(action, changes)


def mark_known(action: Action, *, kit: int, eclass: int, known: bool) -> None:
    if Verdict.REDUNDANT not in action.evaluation.layout.verdicts:
        raise Refusal("Cold Start begins with an empty knowledge base, so no class is already known.")
    _find_classes(find_kit(action, kit), [eclass])
    decide(action, [Change(kit, name_known(eclass), known or None)])


def find_kit(action: Action, pk: int) -> Kit:
    kit = Kit.objects.filter(evaluation=action.evaluation, pk=pk).first()
    if kit is None:
        raise Refusal(f"This evaluation has no kit {pk}.")
    kit.evaluation = action.evaluation
    return kit


@compiled
def read_responses(evaluation: int, ids: list[int]) -> QuerySet[Response]:
    return Response.objects.filter(evaluation=evaluation, pk__in=ids).select_related("kit").order_by("pk")


def find_responses(action: Action, items: Iterable[int]) -> tuple[Kit, list[Response]]:
    """Return responses of one kit. One whose run was just withdrawn is found too: its verdict is still wanted."""
    responses = read_responses(action.evaluation_id, list(items))
    if unknown := set(items) - {response.pk for response in responses}:
        raise UnknownItem(min(unknown))
    if len({response.kit_id for response in responses}) != 1:
        raise Refusal("Items that are decided together must belong to one query and slot.")
    responses[0].kit.evaluation = action.evaluation
    return responses[0].kit, responses


def matches_known_filler(kit: Kit, response: Response) -> bool:
    return response.folded in map(fold, list_known_fillers(kit))


def _find_classes(kit: Kit, numbers: Sequence[int]) -> list[EquivalenceClass]:
    classes = {eclass.number: eclass for eclass in list_classes(kit)}
    if gone := set(numbers) - set(classes):
        raise Refusal(f"Class {min(gone)} no longer exists. Someone may have merged it.")
    return [classes[number] for number in numbers]


def _claim_number(kit: Kit, choice: ClassChoice) -> int:
    """Return the class's number. Numbers are never reused, so an id on a stale page cannot name the wrong class."""
    number = kit.last_class + 1 if choice == NEW else int(choice)
    if choice != NEW and number > max(kit.last_class, MAX_CLASS):
        raise Refusal(f"A class that you number yourself must be at most {MAX_CLASS:,}.")
    if number > kit.last_class:
        kit.last_class = number
        update_rows(Kit, ["last_class"], [(number, kit.pk)])
    return number


def list_known_only_by(kit: Kit, responses: list[Response]) -> list[int]:
    """Return the classes that are known only by the word of these responses' verdicts."""
    doubted = {response.eclass for response in responses if response.verdict == Verdict.REDUNDANT}
    classes = list_classes(kit, without=[response.pk for response in responses]) if doubted else []
    others = (member for eclass in classes if eclass.number in doubted for member in eclass.members)
    upheld = {
        other.eclass for other in others if other.verdict == Verdict.REDUNDANT or matches_known_filler(kit, other)
    }
    return sorted(doubted - upheld)
