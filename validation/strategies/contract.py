"""What every strategy is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from linking.arrays import Floats, Ints
from validation.pool import Judgments, Pool
from validation.strategies.catalogue import Aim

Weights = Mapping[str, Any]
"""A trained model as JSON data. It names no run, team or query."""

Example = tuple[Pool, Judgments]
"""An earlier pool to train on, judged in whole or in part."""

TOLERANCE = 0.15
"""The share of priority that may be given up to stay with an entity, since changing subject costs a person time."""


@dataclass(frozen=True)
class Setup:
    """`weights` are None for no training at all. `key` is given to oracles only."""

    weights: Weights | None = None
    aim: Aim = Aim.AUTOMATIC
    seed: int = 0
    key: Judgments | None = None


@dataclass(frozen=True)
class Ranking:
    """A strategy's opinion at one moment. Use it before recording further verdicts.

    `order` yields each unjudged response once, best first, and may be lazy. `confidence` runs from 0 to 1 for every
    response. `method` says in a few words what is in use. `explain` gives a sentence for each of some responses,
    and `weigh_features` what most moves the log-odds, up or down, strongest first. `priority` is what each response
    is worth, where near-equal ones may be served in any order; None asks for the exact order.
    """

    order: Iterable[int]
    confidence: Floats
    method: str
    explain: Callable[[Ints], list[str]]
    weigh_features: Callable[[], dict[str, float]] = dict
    priority: Floats | None = None


class Strategy(Protocol):
    """Built from a pool that is not empty and a `Setup`. It sees verdicts only through `rank`."""

    def rank(self, judgments: Judgments) -> Ranking: ...

    def patience(self, judgments: Judgments) -> int:
        """Return how many responses a replay serves before it asks for a new ranking."""
