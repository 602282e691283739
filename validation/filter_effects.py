"""What a filter did, measured against a key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from statistics import fmean

import numpy as np

from linking.arrays import Bools
from validation.collection import Collection
from validation.filtering import Filter
from validation.hops import mark_rooted
from validation.records import Run, RunLine
from validation.scoring import Score


@dataclass(frozen=True)
class Effects:
    """`stages` are the rows of the paper's Table 5. `before` and `after` hold each run's official score, by name."""

    stages: dict[str, Score]
    merged: Score
    before: dict[str, Score]
    after: dict[str, Score]

    @property
    def best_run(self) -> str:
        return max(sorted(self.before), key=lambda name: self.before[name].f1)

    @property
    def gain(self) -> float | None:
        """The merged run's F1 relative to the best single run's, 0.1 for a tenth more. None if no run scores."""
        best = self.before[self.best_run].f1
        return self.merged.f1 / best - 1 if best else None

    @property
    def mean_f1(self) -> tuple[float, float]:
        """The official measure of validation, before and after."""
        return fmean(s.f1 for s in self.before.values()), fmean(s.f1 for s in self.after.values())


def decide_lines(collection: Collection, kept: Bools) -> Iterator[tuple[Run, list[bool]]]:
    """Yield each run with the verdict on each of its lines. A line for a pair that is not asked is rejected.

    So is a hop-1 line whose parent is, since the filtered run could not be scored with it.
    """
    identify = collection.layout.identify
    accepted = set(map(identify, compress(collection.pool.responses, kept)))
    for run in collection.runs:
        responses = [line.response for line in run.lines]
        verdicts = [identify(response) in accepted for response in responses]
        yield run, mark_rooted(responses, verdicts) if collection.layout.is_cold_start else verdicts


def measure_effects(collection: Collection, result: Filter) -> Effects:
    scorer = collection.build_scorer()

    def score(lines: Iterable[RunLine]) -> Score:
        return scorer.score(line.response for line in lines)

    # Table 5 scores the pooled responses as if they were one run, which has many answers to a single-valued slot.
    as_lists = {name: replace(slot, single=False) for name, slot in collection.slots.items()}
    pooled = replace(collection, slots=as_lists).build_scorer()
    stages = {"Validation input": np.ones_like(result.kept), **result.steps, "Filter": result.kept}
    return Effects(
        stages={label: pooled.score(compress(collection.pool.responses, kept)) for label, kept in stages.items()},
        merged=score(result.merged.lines),
        before={run.name: score(run.lines) for run in collection.runs},
        after={run.name: score(compress(run.lines, kept)) for run, kept in decide_lines(collection, result.kept)},
    )
