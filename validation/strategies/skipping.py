"""Serves fixed queues of responses, sending to the back every other citation of an answer known to be right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from linking.arrays import Floats, Ints
from validation.pool import Judgments, Pool
from validation.strategies.contract import Ranking


class Queues:
    """Together the queues hold every response, and they may overlap.

    A replay asks for an order after every verdict, so only what has changed since the last call is worked through.
    """

    def __init__(self, pool: Pool, queues: Sequence[Ints]) -> None:
        self._answer = pool.answer
        self._queues: list[list[int]] = [queue.tolist() for queue in queues]
        self._heads = [0] * len(queues)
        self._judged, self._right = np.zeros(len(pool), dtype=bool), np.zeros(len(pool), dtype=bool)
        self._right_citations = np.zeros(len(pool), dtype=np.int64)

    def follow(self, judgments: Judgments) -> list[tuple[int, int, int]]:
        """Catch up with the verdicts. Return each changed response, with the change (-1, 0, 1) in judged and right."""
        changes = []
        for index in np.flatnonzero((judgments.judged != self._judged) | (judgments.right != self._right)).tolist():
            judged, right = bool(judgments.judged[index]), bool(judgments.right[index])
            change = index, judged - int(self._judged[index]), right - int(self._right[index])
            if self._judged[index]:
                # A verdict that is undone or changed may reopen responses that the heads have passed.
                self._heads = [0] * len(self._queues)
            self._judged[index], self._right[index] = judged, right
            self._right_citations[self._answer[index]] += change[2]
            changes.append(change)
        return changes

    def walk(self, numbers: Sequence[int]) -> Iterator[int]:
        """Yield each unjudged response once, taking the queues in the given order, and then again for the skipped."""
        fresh = (index for number in numbers for index in self._list_fresh(number))
        skipped = (index for number in numbers for index in self._queues[number] if not self._judged[index])
        return _drop_repeats(chain(fresh, skipped))

    def count_patience(self) -> int:
        """Any verdict may change what comes next, until only skipped responses are left."""
        has_fresh = any(self._advance(number) < len(queue) for number, queue in enumerate(self._queues))
        return 1 if has_fresh else len(self._judged)

    def _is_fresh(self, index: int) -> bool:
        return not (self._judged[index] or self._right_citations[self._answer[index]])

    def _advance(self, number: int) -> int:
        queue, head = self._queues[number], self._heads[number]
        while head < len(queue) and not self._is_fresh(queue[head]):
            head += 1
        self._heads[number] = head
        return head

    def _list_fresh(self, number: int) -> Iterator[int]:
        queue = self._queues[number]
        return filter(self._is_fresh, map(queue.__getitem__, range(self._advance(number), len(queue))))


class FixedOrder:
    """A strategy whose opinion no verdict changes. Its order is by falling `confidence`, unless one is given."""

    def __init__(
        self,
        pool: Pool,
        confidence: Floats,
        method: str,
        explain: Callable[[int], str],
        *,
        order: Ints | None = None,
        weigh_features: Callable[[], dict[str, float]] = dict,
    ) -> None:
        self._queues = Queues(pool, [np.argsort(-confidence, kind="stable") if order is None else order])
        self._confidence, self._method = confidence, method
        self._explain, self._weigh_features = explain, weigh_features

    def rank(self, judgments: Judgments) -> Ranking:
        self._queues.follow(judgments)
        return Ranking(self._queues.walk([0]), self._confidence, self._method, self._explain_all, self._weigh_features)

    def patience(self, judgments: Judgments) -> int:
        self._queues.follow(judgments)
        return self._queues.count_patience()

    def _explain_all(self, rows: Ints) -> list[str]:
        return [self._explain(int(row)) for row in rows]


def _drop_repeats(indices: Iterable[int]) -> Iterator[int]:
    seen = set()
    for index in indices:
        if index not in seen:
            seen.add(index)
            yield index
