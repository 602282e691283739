"""A Cold Start run's full table: by hop and overall, micro and macro, and with entry points apart or together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from validation.collection import Collection
from validation.records import Run
from validation.scoring import STRICT, Leniency, Score

_HOPS = {"0": (0,), "1": (1,), "all": (0, 1)}


class Row(NamedTuple):
    """`measure` is SF, LDC-MAX or LDC-MEAN, `average` is micro or macro, and `hop` is 0, 1 or all."""

    measure: str
    average: str
    hop: str
    precision: float
    recall: float
    f1: float


def tabulate(collection: Collection, run: Run, leniency: Leniency = STRICT) -> list[Row]:
    """LDC-MAX picks each query's entry point by its F1 over both hops. LDC-MEAN has no micro average."""
    scores = collection.build_cold_scorer(leniency).score_queries(line.response for line in run.lines)
    roots = list(dict.fromkeys(root for root, _ in scores))
    by_hop = {label: {r: _add(scores[r, hop] for hop in hops) for r in roots} for label, hops in _HOPS.items()}
    groups = defaultdict(list)
    for root in roots:
        query = collection.queries.get(root)
        groups[query.group if query and query.group else root].append(root)
    best = [max(group, key=lambda root: by_hop["all"][root].f1) for group in groups.values()]

    rows = []
    for measure, chosen in (("SF", roots), ("LDC-MAX", best)):
        for hop, of_root in by_hop.items():
            rows.append(Row(measure, "micro", hop, *_measure(_add(of_root[root] for root in chosen))))
        rows += _list_macro_rows(measure, [[root] for root in chosen], by_hop)
    return [*rows, *_list_macro_rows("LDC-MEAN", list(groups.values()), by_hop)]


def _list_macro_rows(measure: str, groups: list[list[str]], by_hop: Mapping[str, Mapping[str, Score]]) -> Iterator[Row]:
    """Average within each group of entry points and then over the groups, without those that have nothing to find."""
    for hop, of_root in by_hop.items():
        answerable = ([_measure(of_root[root]) for root in group if of_root[root].answers] for group in groups)
        yield Row(measure, "macro", hop, *_average([_average(group) for group in answerable if group]))


def _add(scores: Iterable[Score]) -> Score:
    counts = [(0, 0, 0, 0), *((s.responses, s.right, s.answers, s.unjudged) for s in scores)]
    return Score(*map(sum, zip(*counts, strict=True)))


def _measure(score: Score) -> tuple[float, float, float]:
    return score.precision, score.recall, score.f1


def _average(rows: Sequence[tuple[float, float, float]]) -> tuple[float, float, float]:
    precision, recall, f1 = map(fmean, zip(*rows, strict=True)) if rows else (0.0, 0.0, 0.0)
    return precision, recall, f1
