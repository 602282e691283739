"""Assembles the answer key from the tasks' outcomes."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from django.db.models import Case, OuterRef, Q, Subquery, TextField, When
from django.db.models.functions import Cast, Length
from django.db.models.lookups import GreaterThan

from kbpassess.assessment.classes import list_known_only_by
from kbpassess.evaluations.material import load_asked_pairs, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.keys import explain_unwritable, write_key
from kbpassess.formats.pairs import write_pairs
from kbpassess.formats.slot_tables import write_slots
from kbpassess.pool.models import CLASS, CLASS_MENTION, Kit, Response, find_key_verdict, name_known
from kbpassess.reports.nesting import nest_rows
from kbpassess.work.models import Task
from kbpassess.work.outcomes import DISPUTED, VERDICT
from validation import records
from validation.records import RIGHT, KeyRow, Pair, Verdict
from validation.slots import scorer_slots


def stream_judged(evaluation: Evaluation) -> Iterator[KeyRow]:
    """Yield a row for every judged response that is not in dispute, kit by kit."""
    # Just after a key is imported, PostgreSQL's statistics say that no verdict is set, and its plan for no rows takes
    # over a minute. It has none on lengths, so it expects many.
    judged = Response.objects.filter(GreaterThan(Length("verdict"), 0), evaluation=evaluation).order_by("kit", "pk")
    unsettled = list_known_in_dispute(evaluation)
    classed = evaluation.layout.classed
    # A key has only a few hundred different outcomes, so they are fetched as text and each is parsed once.
    parse = lru_cache(maxsize=4096)(json.loads)
    others = _find_outcome("kit", Q(verdict__in=RIGHT)), _find_outcome("parent", Q(parent__isnull=False))
    for columns in judged.values_list("kit", Cast("outcome", TextField()), *others, *Response.RECORD).iterator():
        pk, own, kit, parent = columns[:4]
        if DISPUTED in (outcome := parse(own)):
            continue
        given = outcome[VERDICT]
        number = outcome.get(CLASS, 0) if given["label"] in classed else 0
        known = kit and (pk, number) not in unsettled and parse(kit).get(name_known(number))
        parent_class = parse(parent).get(CLASS, 0) if parent else 0
        response, verdict = records.Response._make(columns[4:]), find_key_verdict(given["label"], known)
        yield KeyRow(response, verdict, number, given["marks"], parent_class, given.get(CLASS_MENTION, ""))


def _find_outcome(relation: str, needed: Q) -> Case:
    """Few rows need another task's outcome, and a join would fetch it for all."""
    outcome = Task.objects.filter(pk=OuterRef(relation)).values_list(Cast("outcome", TextField()))
    return Case(When(needed, then=Subquery(outcome)), output_field=TextField())


def list_known_in_dispute(evaluation: Evaluation) -> set[tuple[int, int]]:
    """Return the classes, by kit, that only a disputed verdict calls already known. It must not speak for the rest."""
    disputed = Response.objects.filter(evaluation=evaluation, verdict=Verdict.REDUNDANT, outcome__has_key=DISPUTED)
    by_kit = groupby(disputed.select_related("kit__evaluation").order_by("kit"), attrgetter("kit"))
    return {(kit.pk, number) for kit, responses in by_kit for number in list_known_only_by(kit, list(responses))}


def stream_key(evaluation: Evaluation) -> Iterator[KeyRow]:
    """Yield the judged rows that the year's official scorer can read."""
    layout = evaluation.layout
    rows = (row for row in stream_judged(evaluation) if explain_unwritable(row, layout.year) is None)
    return iter(nest_rows(rows)) if layout.is_cold_start else rows


def list_scored_pairs(evaluation: Evaluation) -> list[Pair]:
    """Return the pairs that are asked; without queries or slots.txt, those that have any response."""
    kits = Kit.objects.filter(evaluation=evaluation, active=True, hop=0).order_by("pk")
    return load_asked_pairs(evaluation) or list(kits.values_list("query", "slot"))


def write_key_file(evaluation: Evaluation) -> Iterator[str]:
    return write_key(stream_key(evaluation), evaluation.layout.year)


def write_pairs_file(evaluation: Evaluation) -> Iterator[str]:
    return write_pairs(list_scored_pairs(evaluation))


def write_slots_file(evaluation: Evaluation) -> Iterator[str]:
    yield write_slots(load_slots(evaluation).values())


Writers = dict[str, Callable[[Evaluation], Iterator[str]]]

EXPORTS: Writers = {"key.tsv": write_key_file, "slots.txt": write_pairs_file}


def list_key_files(evaluation: Evaluation) -> Writers:
    """Slots that are not TAC's go with the key, since scoring must know which take a single answer."""
    is_tac = load_slots(evaluation) in ({}, scorer_slots(evaluation.layout.year))
    return EXPORTS if is_tac else {**EXPORTS, "slots.csv": write_slots_file}
