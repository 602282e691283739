"""What every method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from linking.arrays import Floats
from linking.cases import Case

Weights = Mapping[str, Any]
"""A trained model as JSON data."""


class Method(Protocol):
    def train(self, cases: Sequence[Case], answers: Mapping[str, str], start: Weights | None) -> Weights:
        """Learn from the cases that have an answer, by mention id: an entry's id, or NIL.

        `start` is the shipped model, or None to train from scratch. A method may ignore it, or fall back on it.
        """

    def score(self, cases: Sequence[Case], weights: Weights, others: Sequence[Case]) -> list[Floats]:
        """Return for each case the chance of each candidate and then of NIL. The greatest wins.

        They sum to 1, less any chance that the right entry was not found. `others` are further cases that may
        collaborate, and get no score.
        """
