"""The second pass: a person looks over a kit's classes once its fillers are judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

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


def sign_kit(kit: Kit) -> str:
    return sign(load_placings(kit.evaluation, kit.responses.all())[kit.pk])


def confirm(action: Action, *, kit: int, signature: str) -> None:
    """Confirm the classes that the person saw, provided that they are still the kit's classes."""
    if signature != sign_kit(find_kit(action, kit)):
        raise Conflict("The classes of this kit changed since you saw them. Look again, then confirm.")
    decide(action, [Change(kit, CONFIRMED, signature)])


def list_awaiting(evaluation: Evaluation) -> list[int]:
    """Return the kits that have something to sort and have changed since they were last confirmed."""
    placings = load_placings(evaluation, Response.objects.filter(evaluation=evaluation))
    kits = evaluation.tasks.filter(kind=Kit.KIND, outcome__has_key=CONFIRMED)
    confirmed = {pk: outcome[CONFIRMED] for pk, outcome in kits.values_list("pk", "outcome")}
    return sorted(kit for kit, placed in placings.items() if _has_choice(placed) and sign(placed) != confirmed.get(kit))


def load_placings(evaluation: Evaluation, responses: QuerySet[Response]) -> defaultdict[int, set[Placing]]:
    placings = defaultdict(set)
    classed = responses.filter(verdict__in=evaluation.layout.classed).exclude(Response.HELD_BACK)
    for kit, folded, outcome, parent in classed.values_list("kit", "folded", "outcome", "parent__outcome"):
        placings[kit].add(Placing(folded, outcome.get(CLASS, 0), parent.get(CLASS, 0) if parent else 0))
    return placings


def _has_choice(placings: set[Placing]) -> bool:
    """Answers under parents of different classes need no comparing."""
    return max(Counter(placing.parent_class for placing in placings).values()) > 1
