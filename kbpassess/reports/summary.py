"""How far the key has come, and what anyone who takes it should know."""

from collections import Counter
from collections.abc import Iterable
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
    year = evaluation.layout.year
    rows, left_out = [], Counter[str]()
    for row in stream_judged(evaluation):
        if reason := explain_unwritable(row, year):
            left_out[reason] += 1
        else:
            rows.append(row)
    if evaluation.layout.is_cold_start:
        judged, rows = len(rows), nest_rows(rows)
        if judged > len(rows):
            left_out["A hop-1 answer counts only while its parent is in the key as correct or inexact."] = judged - len(
                rows
            )
    right = {(name_class(row), row.verdict is Verdict.REDUNDANT) for row in rows if row.eclass}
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
    if year <= 2012 and (clashes := _count_case_clashes(rows)):
        cautions.append(
            f"Rows that differ only in letter case ({clashes:,}) can stop the official scorer under nocase."
        )
    awaiting = len(list_awaiting(evaluation))
    return KeySummary(len(rows), classes, tally_pool(evaluation).unjudged, awaiting, disputed, cautions)


def _count_case_clashes(rows: list[KeyRow]) -> int:
    return len(rows) - len({(row.response.pair, row.response.docid, row.response.filler.lower()) for row in rows})
