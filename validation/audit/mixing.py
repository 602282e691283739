"""Mixes an audit's sample into the queue, for the live queue and for replay alike."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from validation.audit.estimates import Estimates, estimate
from validation.audit.sampling import Frame, choose_size, draw_frame
from validation.pool import Judgments, Pool
from validation.strategies.contract import Ranking

START = 0.14
_SAMPLE_SHARE = 2 / 3


def mix_sample(order: Iterable[int], sample: Iterable[int], judgments: Judgments, *, seed: int) -> Iterator[int]:
    """Yield each response of `order` once, with the unjudged ones of `sample` moved forward, in the order drawn.

    Their places are random, so that an assessor cannot tell them by counting.
    """
    waiting = deque(index for index in sample if not judgments.judged[index])
    random = np.random.default_rng([seed, len(judgments.sequence)])
    served: set[int] = set()
    for index in order:
        while waiting and random.random() < _SAMPLE_SHARE:
            if (drawn := waiting.popleft()) not in served:
                served.add(drawn)
                yield drawn
        if index not in served:
            served.add(index)
            yield index


class Auditor:
    """A replay's `Mix`, which starts an audit at the first ranking after the share `start` of the pool is judged."""

    def __init__(self, pool: Pool, *, seed: int, start: float = START) -> None:
        self._pool, self._seed, self._start = pool, seed, start
        self._size = choose_size(len(pool))
        self._frame: Frame | None = None
        self.sample: set[int] = set()

    def __call__(self, ranking: Ranking, judgments: Judgments) -> Iterable[int]:
        if self._frame is None:
            if len(judgments.sequence) < self._start * len(self._pool):
                return ranking.order
            self._frame = draw_frame(self._pool, judgments, ranking.confidence, seed=self._seed)
            self.sample = set(self._frame.responses[: self._size].tolist())
        return mix_sample(ranking.order, self._frame.responses[: self._size].tolist(), judgments, seed=self._seed)

    def estimate(self, judgments: Judgments) -> Estimates | None:
        """Return None until enough of the sample is judged."""
        if self._frame is None:
            return None
        return estimate(self._pool, judgments, self._frame, self._size, seed=self._seed)
