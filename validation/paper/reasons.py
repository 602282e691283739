"""Puts into words what moved each response's confidence."""

from collections import defaultdict

import numpy as np

from linking.arrays import Floats, Ints
from validation.paper.features import ANSWER_VOTES, DISTANCE, LENGTH, SYSTEM_VOTES, Features
from validation.paper.rules import CONFIDENCE

# How a feature that is not yes or no reads below its slot's mean, and above it.
_GRADES = {
    LENGTH: ("a short filler", "a long filler"),
    DISTANCE: ("the filler is near the entity", "the filler is far from the entity"),
    SYSTEM_VOTES: ("few teams agree", "more teams agree than usual"),
    ANSWER_VOTES: ("it is one of many answers for the slot", "it dominates the answers for the slot"),
    CONFIDENCE: ("no consistent run is confident of it", "a consistent run is confident of it"),
}
_NOTABLE = 0.25
"""The least change in log-odds that is mentioned."""
_MOST_REASONS = 3


class Reasons:
    def __init__(self, size: int) -> None:
        self._size = size
        self._effects: Features = defaultdict(lambda: np.zeros(size))
        self._strengths: dict[str, float] = defaultdict(float)

    def note(self, name: str, weight: float, rows: Ints, values: Floats, *, usual: float = 0) -> None:
        """Record a feature's part in the log-odds of one slot's responses. Where it is 0 it is absent, and unsaid."""
        self._strengths[name] += weight * float(values.std()) * len(rows) / self._size
        deviation = (values - usual) * (values != 0)
        low, high = _GRADES.get(name, (name, name))
        self._effects[low][rows] += weight * np.minimum(deviation, 0)
        self._effects[high][rows] += weight * np.maximum(deviation, 0)

    def explain(self, row: int) -> list[str]:
        effects = {reason: column[row] for reason, column in self._effects.items()}
        strongest = sorted(effects, key=lambda reason: -abs(effects[reason]))[:_MOST_REASONS]
        return [
            f"{heading}: {'; '.join(reasons)}."
            for heading, sign in (("For", 1), ("Against", -1))
            if (reasons := [reason for reason in strongest if sign * effects[reason] >= _NOTABLE])
        ]

    def weigh(self) -> dict[str, float]:
        """Return the log-odds that a standard deviation of each feature is worth, averaged over the slots."""
        strongest = sorted(self._strengths.items(), key=lambda item: -abs(item[1]))
        return {name: strength for name, strength in strongest if abs(strength) > 1e-9}
