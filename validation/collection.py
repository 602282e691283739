"""A whole evaluation as plain records, whether it came from a folder or from the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from validation.layouts import Layout
from validation.pool import Judgments, Lines, Pool, merge_runs
from validation.records import KeyRow, Pair, Query, Run
from validation.scoring import STRICT, Leniency, Scorer, merge_duplicates
from validation.slots import Slot


@dataclass(frozen=True)
class Collection:
    """`pairs` are those that are judged and scored. Any of queries, documents and key may be empty."""

    layout: Layout
    slots: Mapping[str, Slot]
    pairs: Sequence[Pair]
    queries: Mapping[str, Query]
    documents: Mapping[str, str]
    runs: Sequence[Run]
    key: Sequence[KeyRow]

    @cached_property
    def pooled_runs(self) -> list[Run]:
        """The runs without their lines for pairs that are not asked. These lines are the pool's, in its order."""
        asked = {pair for pair in self.pairs if pair[1] in self.slots}
        return [replace(run, lines=[line for line in run.lines if line.response.pair in asked]) for run in self.runs]

    @cached_property
    def pool(self) -> Pool:
        """What a strategy may see: everything but the key."""
        runs = self.pooled_runs
        responses, index = merge_runs(runs, self.layout)
        lines = Lines(
            response=index,
            run=np.repeat(np.arange(len(runs)), [len(run.lines) for run in runs]),
            confidence=np.array([line.confidence for run in runs for line in run.lines], dtype=float),
        )
        names, teams = [run.name for run in runs], [run.team for run in runs]
        return Pool(responses, lines, names, teams, self.queries, self.slots, self.layout, self.documents)

    @cached_property
    def rows(self) -> list[KeyRow | None]:
        """The key's row for each response of the pool, where it has one."""
        rows = {self.layout.identify(row.response): row for row in merge_duplicates(self.key, self.layout)}
        return [rows.get(self.layout.identify(response)) for response in self.pool.responses]

    @cached_property
    def judgments(self) -> Judgments:
        judgments = Judgments(len(self.pool))
        for index, row in enumerate(self.rows):
            if row:
                judgments.record(index, row.verdict, row.eclass)
        return judgments

    def build_scorer(self, leniency: Leniency = STRICT) -> Scorer:
        return Scorer(self.key, layout=self.layout, slots=self.slots, pairs=self.pairs, leniency=leniency)
