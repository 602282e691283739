"""A whole evaluation as plain records, whether it came from a folder or from the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from validation.cold_scoring import ColdScorer
from validation.hops import derive_queries, map_to_roots
from validation.layouts import Layout
from validation.pool import Judgments, Lines, Pool, merge_runs
from validation.records import KeyRow, Pair, Query, Run
from validation.scoring import STRICT, Leniency, Scorer, merge_duplicates
from validation.slots import Slot


@dataclass(frozen=True)
class Collection:
    """`pairs` are those that are judged and scored. Any of queries, documents and key may be empty.

    In Cold Start, `pairs` and `queries` are those of hop 0. The rest follow from the responses.
    """

    layout: Layout
    slots: Mapping[str, Slot]
    pairs: Sequence[Pair]
    queries: Mapping[str, Query]
    documents: Mapping[str, str]
    runs: Sequence[Run]
    key: Sequence[KeyRow]

    @cached_property
    def roots(self) -> dict[Pair, Pair]:
        """Maps each pair that is scored to the one of `pairs` that it counts under: itself, except at hop 1."""
        pairs = [pair for pair in self.pairs if pair[1] in self.slots]
        if not self.layout.is_cold_start:
            return {pair: pair for pair in pairs}
        found = [row.response.pair for row in self.key] + [x.response.pair for run in self.runs for x in run.lines]
        return map_to_roots(pairs, self.queries, (pair for pair in found if pair[1] in self.slots))

    @cached_property
    def pooled_runs(self) -> list[Run]:
        """The runs without their lines for pairs that are not asked. These lines are the pool's, in its order."""
        asked = self.roots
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
        queries = {**self.queries, **derive_queries(self.queries, responses)}
        return Pool(responses, lines, names, teams, queries, self.slots, self.layout, self.documents)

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

    def build_scorer(self, leniency: Leniency = STRICT) -> Scorer | ColdScorer:
        if self.layout.is_cold_start:
            return self.build_cold_scorer(leniency)
        return Scorer(self.key, layout=self.layout, slots=self.slots, pairs=self.pairs, leniency=leniency)

    def build_cold_scorer(self, leniency: Leniency = STRICT) -> ColdScorer:
        return ColdScorer(self.key, layout=self.layout, slots=self.slots, pairs=self.pairs, leniency=leniency)
