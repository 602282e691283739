"""Applies both steps to a pool. Verdicts teach it nothing; they only send repeats of a right answer to the back."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit

from linking.arrays import Floats, Ints
from validation.paper import rules
from validation.paper.features import (
    DISTANCE,
    KEYWORD,
    Distance,
    count_teams,
    describe_context,
    describe_pool,
    mark_documented,
)
from validation.paper.reasons import Reasons
from validation.paper.selection import INTERCEPT
from validation.parsing import find_parser
from validation.passages import read_passages
from validation.pool import Pool
from validation.strategies.contract import Setup
from validation.strategies.skipping import FixedOrder

_DISTANCES = {
    Distance.NONE: "no documents",
    Distance.TOKENS: "token distance",
    Distance.PARSE: "spaCy's dependency paths",
}


class Paper(FixedOrder):
    """`first_step` and `second_step` are every response's confidence after each step, to be cut at `THRESHOLD`.

    A response whose document is missing is scored by the model that was trained without documents.
    """

    def __init__(self, pool: Pool, setup: Setup) -> None:
        self._models: Mapping[str, Any] = setup.weights["models"] if setup.weights else {}
        self._pool, self._teams = pool, count_teams(pool)
        self._features, self._adjustments = describe_pool(pool), rules.describe_adjustments(pool)
        documented = mark_documented(pool)
        distance = self._read_context() if documented.any() else Distance.NONE

        self._log_odds = rules.apply_rules(pool, self._features)
        self._is_trained = np.zeros(len(pool), dtype=bool)
        self._shift, self._reasons = np.zeros(len(pool)), Reasons(len(pool))
        groups = defaultdict(list)
        for row, response in enumerate(pool.responses):
            groups[response.slot, distance if documented[row] else Distance.NONE].append(row)
        for (slot, kind), rows in groups.items():
            self._score(np.array(rows), slot, kind)

        longest = self._models.get(distance, {}).get("longest", rules.LONGEST[distance])
        self._is_too_far = self._features.get(DISTANCE, np.zeros(len(pool))) > longest
        self.first_step: Floats = expit(self._log_odds)
        adjusted = expit(self._log_odds + self._shift)
        self.second_step: Floats = np.where(self._is_too_far, rules.FILTERED * adjusted, adjusted)
        self.method = f"{self._name_first_step()}, with {_DISTANCES[distance]}"
        super().__init__(pool, self.second_step, self.method, self._explain_row, weigh_features=self._reasons.weigh)

    def _read_context(self) -> Distance:
        """Parse only if the weights allow: what was learnt about tokens does not hold for arcs."""
        may_parse = Distance.PARSE in self._models or Distance.TOKENS not in self._models
        parser = find_parser() if may_parse else None
        self._features |= describe_context(self._pool, read_passages(self._pool), parser)
        self._adjustments[KEYWORD] = self._features[KEYWORD]
        return Distance.PARSE if parser else Distance.TOKENS

    def _score(self, rows: Ints, slot: str, distance: Distance) -> None:
        models = [self._models[kind] for kind in (distance, Distance.NONE) if kind in self._models]
        trained = next((model for model in models if slot in model["slots"]), None)
        if trained:
            self._regress(rows, trained["slots"][slot])
        learnt = trained["amounts"]["regression"] if trained else models[0]["amounts"]["rules"] if models else {}
        for name, column in self._adjustments.items():
            amount = learnt.get(name, rules.AMOUNTS[name])
            self._shift[rows] += amount * column[rows]
            if name != INTERCEPT:
                self._reasons.note(name, amount, rows, column[rows])

    def _regress(self, rows: Ints, weights: Mapping[str, float]) -> None:
        self._is_trained[rows], self._log_odds[rows] = True, weights[INTERCEPT]
        for name, weight in weights.items():
            if name != INTERCEPT:
                column = self._features[name][rows]
                self._log_odds[rows] += weight * column
                self._reasons.note(name, weight, rows, column, usual=float(column.mean()))

    def _name_first_step(self) -> str:
        trained, slots = len(np.unique(self._pool.slot[self._is_trained])), self._pool.slot.max() + 1
        return f"The paper's regressions for {trained} of {slots} slots" if trained else "The paper's rules alone"

    def _explain_row(self, row: int) -> str:
        source = "the slot's regression gives" if self._is_trained[row] else "rules alone give"
        votes = f"{self._teams[row]:.0f} of {len(set(self._pool.teams))} teams"
        sentences = [f"Given by {votes}; {source} {self.first_step[row]:.0%}."]
        sentences += self._reasons.explain(row)
        if self._is_too_far[row]:
            sentences.append("Filtered out, since the filler is very far from the entity.")
        return " ".join(sentences)
