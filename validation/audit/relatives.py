"""Groups the answers of a kit that look like names of one thing, as "Quill" and "Maren Quill" do."""

from collections import defaultdict
from collections.abc import Container
from enum import IntEnum

import numpy as np

from linking.arrays import Ints
from validation.features.kinship import relate_answers
from validation.pool import Pool


class Likeness(IntEnum):
    """How an answer's spelling compares with another's, nearest first."""

    EQUIVALENT = 0
    CONTAINED = 1
    OVERLAPPING = 2
    UNLIKE_SINGLE = 3
    UNLIKE_LIST = 4


class Relatives:
    """`kit` and `leader` run over answers. A leader is the most cited answer of a family, which it numbers."""

    def __init__(self, pool: Pool) -> None:
        first = np.unique(pool.answer, return_index=True)[1]
        self.kit: Ints = pool.kit[first]
        self._is_single = [pool.slots[pool.responses[index].slot].single for index in first]
        kinship = relate_answers(pool)
        kinds = [kinship.kinds["an equivalent filler"], kinship.kinds["an overlapping filler"]]
        likeness = np.select(kinds, [Likeness.EQUIVALENT, Likeness.OVERLAPPING], Likeness.CONTAINED)
        self._alike: defaultdict[int, list[tuple[int, Likeness]]] = defaultdict(list)
        for like, answer, other in sorted(np.column_stack([likeness, kinship.answer, kinship.other]).tolist()):
            self._alike[answer].append((other, Likeness(like)))

        self.leader: Ints = np.arange(len(first))
        self.likeness_to_leader: Ints = np.zeros(len(first), dtype=np.int64)
        leaders: set[int] = set()
        for answer in np.argsort(-np.bincount(pool.answer), kind="stable").tolist():
            nearest, like = self.compare(answer, leaders, otherwise=answer)
            if like <= Likeness.CONTAINED:
                self.leader[answer], self.likeness_to_leader[answer] = nearest, like
            else:
                leaders.add(answer)

    def compare(self, answer: int, others: Container[int], *, otherwise: int) -> tuple[int, Likeness]:
        """Return the nearest of the other answers and how like it is, or `otherwise` if none shares a word."""
        unlike = Likeness.UNLIKE_SINGLE if self._is_single[answer] else Likeness.UNLIKE_LIST
        return next((match for match in self._alike[answer] if match[0] in others), (otherwise, unlike))
