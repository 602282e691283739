"""Agreement between opinions that were given blind: overall, by slot or type, and by pair of assessors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import VERDICT_LABELS
from kbpassess.work.bulk import batch
from kbpassess.work.opinions import Opinion
from kbpassess.work.outcomes import VERDICT
from linking.records import NIL, UNKNOWN_TYPE
from validation.agreement import measure_alpha, measure_kappa
from validation.records import Verdict

Unit = dict[int, str]
"""The labels of one item by user, in the order in which they were given."""


class Agreement(NamedTuple):
    """Kappa and the matrix compare two sides: two people, or else each item's first opinion and its second.

    The matrix has a row for each label of the first side, and a column for each of the second.
    """

    name: str
    items: int
    observed: float | None
    kappa: float | None
    alpha: float | None
    sides: list[str]
    columns: list[str]
    matrix: list[tuple[str, list[int]]]


class Report(NamedTuple):
    """`groups` are slots, or in linking the types that the mentions now have."""

    overall: Agreement
    groups: list[Agreement]
    pairs: list[Agreement]


def collect_units(opinions: Iterable[Opinion]) -> dict[int, Unit]:
    """Return the items that several people judged blind. A verdict given in sight of another proves nothing."""
    units: dict[int, Unit] = defaultdict(dict)
    for opinion in opinions:
        if opinion.is_blind:
            units[opinion.task][opinion.user] = opinion.label
    return {task: unit for task, unit in units.items() if len(unit) > 1}


def report_agreement(evaluation: Evaluation, units: Mapping[int, Unit], names: Mapping[int, str]) -> Report:
    groups = _load_groups(evaluation, units)
    by_group, by_pair = defaultdict(list), defaultdict(list)
    for task, unit in units.items():
        by_group[groups.get(task) or UNKNOWN_TYPE].append(list(unit.values()))
        for one, other in combinations(sorted(unit, key=names.__getitem__), 2):
            by_pair[names[one], names[other]].append([unit[one], unit[other]])
    turns = ["First opinion", "Second opinion"]
    return Report(
        _measure(evaluation, "All items", turns, [list(unit.values()) for unit in units.values()]),
        [_measure(evaluation, group, turns, by_group[group]) for group in sorted(by_group)],
        [_measure(evaluation, " and ".join(pair), list(pair), by_pair[pair]) for pair in sorted(by_pair)],
    )


def _load_groups(evaluation: Evaluation, tasks: Iterable[int]) -> dict[int, str]:
    column = f"outcome__{VERDICT}__type" if evaluation.is_linking else "response__kit__slot"
    rows = evaluation.tasks.values_list("pk", column)
    return {pk: str(group or "") for some in batch(tasks) for pk, group in rows.filter(pk__in=some)}


def _measure(evaluation: Evaluation, name: str, sides: list[str], units: Sequence[list[str]]) -> Agreement:
    pairs = [(unit[0], unit[1]) for unit in units]
    observed = sum(first == second for first, second in pairs) / len(pairs) if pairs else None
    if evaluation.is_linking:
        rows, columns = ["An entry", NIL], ["The same entry", "Another entry", NIL]
        cells = Counter(_place_links(*pair) for pair in pairs)
    else:
        rows = columns = [label for verdict, label in VERDICT_LABELS.items() if verdict in evaluation.layout.verdicts]
        cells = Counter((VERDICT_LABELS[Verdict(first)], VERDICT_LABELS[Verdict(second)]) for first, second in pairs)
    matrix = [(row, [cells[row, column] for column in columns]) for row in rows]
    return Agreement(name, len(units), observed, measure_kappa(pairs), measure_alpha(units), sides, columns, matrix)


def _place_links(first: str, second: str) -> tuple[str, str]:
    """A row and a column for every entry would be unreadable. Kappa and alpha do tell all entries apart."""
    column = NIL if second == NIL else "The same entry" if second == first else "Another entry"
    return NIL if first == NIL else "An entry", column
