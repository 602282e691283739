"""How far the key has come, and what anyone who takes it should know."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Count

from kbpassess.assessment.second_pass import list_awaiting
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.keys import explain_unwritable
from kbpassess.pool.hops import select_held_back
from kbpassess.pool.models import Response
from kbpassess.quality.cases import count_disputed
from kbpassess.reports.key import stream_judged
from kbpassess.reports.nesting import name_class, nest_rows
from kbpassess.wording import count
from kbpassess.work.blinds import Veiled
from validation.records import RIGHT, KeyRow, Verdict


@dataclass(frozen=True)
class Tally:
    """The responses that current runs give, by verdict.

    `held_back` counts, apart from these, Cold Start's hop-1 responses whose parents are not correct or inexact.
    """

    unjudged: int
    right: int
    inexact: int
    wrong: int
    held_back: int = 0

    @property
    def judged(self) -> int:
        return self.right + self.inexact + self.wrong

    @property
    def total(self) -> int:
        return self.judged + self.unjudged


@dataclass(frozen=True)
class KeySummary:
    rows: int
    classes: int
    unjudged: int
    awaiting: int
    disputed: int
    cautions: list[str]


def tally_pool(evaluation: Evaluation, veiled: Iterable[Veiled] = ()) -> Tally:
    """Those that are `veiled` count as they are shown."""
    pooled = evaluation.tasks.filter(kind=Response.KIND, active=True)
    counts = Counter(dict(pooled.values_list("verdict").annotate(Count("pk"))))
    for task in veiled:
        counts[task.verdict] -= task.active
        counts[task.shown] += task.active
    right = sum(counts[verdict] for verdict in RIGHT)
    held_back = select_held_back(evaluation).count() if evaluation.layout.is_cold_start else 0
    return Tally(counts[""], right, counts["inexact"], counts["wrong"] + counts["ignored"], held_back)


def summarise_key(evaluation: Evaluation) -> KeySummary:
    left_out = Counter[str]()
    rows, clashes, right = 0, 0, set()
    pair, seen = None, set[tuple[str, str]]()
    for row in _stream_written(evaluation, left_out):
        response = row.response
        if response[:2] != pair:  # Kit by kit, so that a key of any size takes little memory.
            pair, seen = response[:2], set()
        cited = response.docid, response.filler.lower()
        rows += 1
        clashes += cited in seen
        seen.add(cited)
        if row.eclass:
            right.add((name_class(row), row.verdict is Verdict.REDUNDANT))
    classes = len({name for name, _ in right})

    cautions = [f"{count(number, 'judged response')} left out: {reason}" for reason, number in left_out.items()]
    if disputed := count_disputed(evaluation):
        cautions.append(
            f"Assessors differ on {count(disputed, 'response')}, left out of the key until an admin rules under"
            " Adjudication. Scorers "
            + ("ignore what is left out." if evaluation.layout.is_cold_start else "count what is left out as wrong.")
        )
    if mixed := len(right) - classes:
        cautions.append(
            f"The imported key mixes correct and already known rows in {count(mixed, 'class', 'classes')}, which is"
            " kept as it came. From 2013 on, recall counts such a class twice; the class board can settle it."
        )
    if evaluation.layout.year <= 2012 and clashes:
        cautions.append(
            f"Rows that differ only in letter case ({clashes:,}) can stop the official scorer under nocase."
        )
    awaiting = len(list_awaiting(evaluation))
    return KeySummary(rows, classes, tally_pool(evaluation).unjudged, awaiting, disputed, cautions)


def _stream_written(evaluation: Evaluation, left_out: Counter[str]) -> Iterator[KeyRow]:
    """Yield the rows that enter the key, and count the others in `left_out` by their reason."""
    year, is_cold_start, to_nest = evaluation.layout.year, evaluation.layout.is_cold_start, []
    for row in stream_judged(evaluation):
        if reason := explain_unwritable(row, year):
            left_out[reason] += 1
        elif is_cold_start:
            to_nest.append(row)
        else:
            yield row
    nested = nest_rows(to_nest)
    if orphans := len(to_nest) - len(nested):
        left_out["A hop-1 answer counts only while its parent is in the key as correct or inexact."] = orphans
    yield from nested
