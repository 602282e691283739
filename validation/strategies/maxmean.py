"""MaxMean, the bandit of Losada, Parapar and Barreiro, in which each run is an arm."""

from functools import partial

import numpy as np
from scipy import sparse

from linking.arrays import Floats, Ints
from validation.features.votes import tabulate
from validation.pool import Judgments, Pool
from validation.strategies.contract import Ranking, Setup
from validation.strategies.skipping import Queues


class MaxMean:
    """Takes the most confident unjudged response of the run with the best (right + 1) / (judged + 2).

    A verdict credits every run that gave the response. Ties go to the earlier run, and to its earlier line.
    A response's confidence is the mean of its runs' rates.
    """

    def __init__(self, pool: Pool, setup: Setup) -> None:
        self._runs = pool.runs
        self._queues = Queues(pool, list_by_confidence(pool))
        self._givers = tabulate(pool.lines.response, pool.lines.run, (len(pool), len(pool.runs)))
        self._shares = sparse.csc_array(self._givers / self._givers.sum(axis=1)[:, None])
        self._judged, self._right = np.zeros(len(pool.runs)), np.zeros(len(pool.runs))

    def rank(self, judgments: Judgments) -> Ranking:
        self._follow(judgments)
        rates = (self._right + 1) / (self._judged + 2)
        order = self._queues.walk(np.argsort(-rates, kind="stable").tolist())
        return Ranking(order, self._shares @ rates, "MaxMean bandit over the runs", partial(self._explain, rates))

    def patience(self, judgments: Judgments) -> int:
        self._follow(judgments)
        return self._queues.count_patience()

    def _follow(self, judgments: Judgments) -> None:
        for index, judged, right in self._queues.follow(judgments):
            runs = self._list_givers(index)
            self._judged[runs] += judged
            self._right[runs] += right

    def _list_givers(self, index: int) -> Ints:
        return np.asarray(self._givers.indices[self._givers.indptr[index] : self._givers.indptr[index + 1]])

    def _explain(self, rates: Floats, rows: Ints) -> list[str]:
        best = [runs[rates[runs].argmax()] for runs in map(self._list_givers, rows)]
        return [
            f"The best run that gave it, {self._runs[run]}, is right in {self._right[run]:,.0f} of its "
            f"{self._judged[run]:,.0f} judged responses."
            for run in best
        ]


def list_by_confidence(pool: Pool) -> list[Ints]:
    """Return each run's responses, the most confident first."""
    lines = pool.lines
    order = np.lexsort((-np.nan_to_num(lines.confidence), lines.run))
    return np.split(lines.response[order], np.cumsum(np.bincount(lines.run, minlength=len(pool.runs)))[:-1])
