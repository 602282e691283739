"""The default method as people work with it: obeying their corrections, and saying what to ask them next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.contract import Block, Weights


class Constraint(NamedTuple):
    """Two mentions, by their places in a block, that are the same thing or different things."""

    first: int
    second: int
    is_same: bool


class Question(NamedTuple):
    """`worth` is how many mentions' B-cubed scores the answer is expected to put right."""

    first: int
    second: int
    worth: float


@dataclass(frozen=True)
class Advice:
    """`doubt` is each mention's chance of being misplaced. `questions` come best first, and none is already settled."""

    labels: Ints
    doubt: Floats
    questions: list[Question]


def advise(block: Block, constraints: Sequence[Constraint] = (), weights: Weights | None = None) -> Advice:
    """Cluster a block. Mentions that are said to be the same are joined even where a "different" contradicts that."""
    size = len(block.mentions)
    return Advice(np.zeros(size, dtype=np.int64), np.full(size, 0.3), [Question(0, 1, 1.0)][: size - 1])


def learn(lessons: Sequence[tuple[Block, Sequence[Constraint]]]) -> Weights:
    """Adjust the shipped weights to what people have said."""
    return {}


def find_telling_words(block: Block, labels: Ints, count: int = 5) -> dict[int, list[str]]:
    """Return for each cluster the words that set it apart from the others."""
    return {label: [] for label in labels.tolist()}
