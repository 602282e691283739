"""Turns confidences into the order of the queue."""

import numpy as np

from validation.pool import Floats, Ints, Judgments, Pool

_REPEAT = 1e-3
"""What another citation of a right answer is worth beside a new answer. Above 0, so repeats keep an order."""


def order_queue(pool: Pool, judgments: Judgments, confidence: Floats) -> Ints:
    """Return the unjudged responses by their chance of being right and new, best first.

    A citation is new only if no better citation of the same answer proves right, so an answer's second
    citation is discounted before its first is judged.
    """
    waiting = np.flatnonzero(~judgments.judged)
    waiting = waiting[np.lexsort((-confidence[waiting], pool.answer[waiting]))]
    answer, chance = pool.answer[waiting], confidence[waiting]

    miss = np.log1p(-np.minimum(chance, 1 - _REPEAT))
    missed_before = np.cumsum(miss) - miss
    novelty = np.exp(missed_before - missed_before[np.searchsorted(answer, answer)])
    novelty[np.isin(answer, pool.answer[judgments.right])] = _REPEAT
    return waiting[np.lexsort((waiting, -np.round(chance * novelty, 9)))]
