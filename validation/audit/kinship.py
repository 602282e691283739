"""Which answers of a kit look like names of one thing, as "Quill" and "Maren Quill" do."""

from collections import defaultdict
from enum import IntEnum

import numpy as np

from linking.names import list_words
from validation.pool import Ints, Pool

_MOST_COMPARED = 200


class Likeness(IntEnum):
    """How an answer's words compare with those of the nearest of some others."""

    CONTAINED = 0
    OVERLAPPING = 1
    UNLIKE_SINGLE = 2
    UNLIKE_LIST = 3


class Kinship:
    """`kit` and `leader` run over answers. A leader is the most cited answer of a family, which it numbers."""

    def __init__(self, pool: Pool) -> None:
        first = np.unique(pool.answer, return_index=True)[1]
        responses = [pool.responses[index] for index in first]
        self._words = [frozenset(list_words(response.filler)) for response in responses]
        self._is_single = [pool.slots[response.slot].single for response in responses]
        self.kit: Ints = pool.kit[first]
        self.leader: Ints = np.arange(len(first))
        leaders: defaultdict[int, list[int]] = defaultdict(list)
        for answer in np.argsort(-np.bincount(pool.answer), kind="stable").tolist():
            others = leaders[self.kit[answer]]
            if others and (match := self.compare(answer, others))[1] is Likeness.CONTAINED:
                self.leader[answer] = match[0]
            else:
                others.append(answer)

    def compare(self, answer: int, others: list[int]) -> tuple[int, Likeness]:
        """Return the nearest of the other answers, and how like it is."""
        words = self._words[answer]

        def measure_overlap(other: int) -> float:
            shared = words & self._words[other]
            return len(shared) / min(len(words), len(self._words[other])) if shared else 0.0

        nearest = max(others[:_MOST_COMPARED], key=measure_overlap)
        if overlap := measure_overlap(nearest):
            return nearest, Likeness.CONTAINED if overlap == 1 else Likeness.OVERLAPPING
        return nearest, Likeness.UNLIKE_SINGLE if self._is_single[answer] else Likeness.UNLIKE_LIST
