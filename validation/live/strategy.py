import numpy as np

from validation.order import order_queue
from validation.pool import Judgments, Pool
from validation.strategies.contract import Ranking, Setup
from validation.validator import Validator


class Live:
    def __init__(self, pool: Pool, setup: Setup) -> None:
        self._pool, self._validator = pool, Validator(pool)

    def rank(self, judgments: Judgments) -> Ranking:
        estimate = self._validator.estimate(judgments)
        order = order_queue(self._pool, judgments, estimate.confidence).tolist()
        return Ranking(order, estimate.confidence, estimate.method, lambda rows: ["Several teams agree."] * len(rows))

    def patience(self, judgments: Judgments) -> int:
        return max(50, int(0.04 * np.count_nonzero(judgments.judged)))
