"""The second pass: a person looks over a kit's classes once its fillers are judged."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.fields.json import KT, KeyTextTransform

from kbpassess.assessment.cards import Subject
from kbpassess.assessment.classes import find_kit
from kbpassess.errors import Conflict
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import CLASS, Kit, Response
from kbpassess.work.decisions import Change, decide
from kbpassess.work.models import Action, fingerprint

CONFIRMED = "confirmed"
"""The aspect of a kit that holds the signature of its classes as they were confirmed."""


class Placing(NamedTuple):
    filler: str
    eclass: int
    parent_class: int


def sign(placings: Iterable[Placing]) -> str:
    """Fingerprint which fillers are in which classes. Another citation of a placed filler changes nothing."""
    named = (f"{f'{parent}:' if parent else ''}{eclass} {filler}" for filler, eclass, parent in sorted(set(placings)))
    return fingerprint(*named)


def sign_kit(kit: Kit, unseen: Collection[int] = ()) -> str:
    """A person signs only what they see, so a kit with a classed item that is blind for them still awaits others."""
    return sign(_group(_read_placings(kit.evaluation, kit.responses.all()), unseen)[kit.pk])


def is_confirmed(kit: Kit, signature: str) -> bool:
    """Tell whether the kit is confirmed as a whole, or as it was seen by whoever holds this signature."""
    return kit.outcome.get(CONFIRMED) in (signature, sign_kit(kit))


def confirm(action: Action, *, kit: int, signature: str) -> None:
    """Confirm the classes that the person saw, provided that they are still the kit's classes."""
    found = find_kit(action, kit)
    unseen = Subject(action.evaluation.members.get(user=action.user_id), found).unseen
    if signature != sign_kit(found, unseen):
        raise Conflict("The classes of this kit changed since you saw them. Look again, then confirm.")
    if not (unseen and is_confirmed(found, signature)):  # A confirmation of part must not replace one of the whole.
        decide(action, [Change(kit, CONFIRMED, signature)])


def list_awaiting(evaluation: Evaluation, unseen: Collection[int] = ()) -> list[int]:
    """Return the kits that have something to sort, the `unseen` apart, and have changed since they were confirmed."""
    rows = _read_placings(evaluation, Response.objects.filter(evaluation=evaluation))
    whole = _group(rows)
    kits = evaluation.tasks.filter(kind=Kit.KIND, outcome__has_key=CONFIRMED)
    confirmed = {pk: outcome[CONFIRMED] for pk, outcome in kits.values_list("pk", "outcome")}
    return sorted(
        kit
        for kit, seen in (_group(rows, unseen) if unseen else whole).items()
        if _has_choice(seen) and not (kit in confirmed and confirmed[kit] in map(sign, (seen, whole[kit])))
    )


def load_placings(evaluation: Evaluation, responses: QuerySet[Response]) -> defaultdict[int, set[Placing]]:
    return _group(_read_placings(evaluation, responses))


def _read_placings(evaluation: Evaluation, responses: QuerySet[Response]) -> list[tuple[int, int, Placing]]:
    classed = responses.filter(verdict__in=evaluation.layout.classed).exclude(Response.HELD_BACK)
    numbers = KT(f"outcome__{CLASS}"), KeyTextTransform(CLASS, "parent__outcome")
    return [
        (pk, kit, Placing(folded, int(eclass or 0), int(parent or 0)))
        for pk, kit, folded, eclass, parent in classed.values_list("pk", "kit", "folded", *numbers)
    ]


def _group(rows: Iterable[tuple[int, int, Placing]], unseen: Collection[int] = ()) -> defaultdict[int, set[Placing]]:
    placings = defaultdict(set)
    for pk, kit, placing in rows:
        if pk not in unseen:
            placings[kit].add(placing)
    return placings


def _has_choice(placings: set[Placing]) -> bool:
    """Answers under parents of different classes need no comparing."""
    return len(placings) > 1 and max(Counter(placing.parent_class for placing in placings).values()) > 1
