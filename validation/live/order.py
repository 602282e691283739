"""Turns what each response is worth into the order of the queue."""

import numpy as np

from linking.arrays import Floats, Ints
from validation.pool import Judgments, Pool
from validation.strategies.contract import TOLERANCE

_SECOND_CITATION, _SECOND_IN_KIT = 0.02, 0.3


def value_for_scores(pool: Pool, confidence: Floats, novelty: Floats) -> Floats:
    """Return how much judging each response would cut the variance of the runs' F1, summed over runs.

    F1 is 2 * right / (responses + classes), so one verdict moves a small run's most. A new class moves every run's.
    """
    lines = pool.lines
    right = np.bincount(lines.run, confidence[lines.response], minlength=len(pool.runs))
    best = np.zeros(pool.answer.max() + 1)
    np.maximum.at(best, pool.answer, confidence)
    slope = 2 / (np.bincount(lines.run, minlength=len(pool.runs)) + best.sum() + 1)
    own = np.bincount(lines.response, slope[lines.run] ** 2)
    shared = np.sum((right * slope**2 / 2) ** 2)
    return np.asarray(confidence * (1 - confidence) * (own + novelty * shared))


def space_out(pool: Pool, judgments: Judgments, value: Floats) -> Floats:
    """Hold back all but the best of each answer and each kit, so that one verdict can inform the next."""
    priority = np.where(judgments.judged, 0, np.maximum(value, np.finfo(np.float32).tiny))
    for group, discount in ((pool.answer, _SECOND_CITATION), (pool.kit, _SECOND_IN_KIT)):
        order = np.lexsort((-priority, group))
        priority[order[1:][np.diff(group[order]) == 0]] *= discount
    return priority


def order_queue(pool: Pool, judgments: Judgments, priority: Floats) -> Ints:
    """Return the unjudged responses in bands of near-equal priority, each band entity by entity.

    A band opens with the entity that the last one closed on, and the first with the entity last judged.
    """
    waiting = np.flatnonzero(~judgments.judged)
    band = np.floor(np.log(priority.max(initial=0) / priority[waiting]) / np.log(1 + TOLERANCE))
    order = np.lexsort((-priority[waiting], pool.query[waiting], band))
    bands = np.split(waiting[order], np.flatnonzero(np.diff(band[order])) + 1)
    last = judgments.sequence[-1:]
    for number, members in enumerate(bands):
        bands[number] = members[np.argsort(~np.isin(pool.query[members], pool.query[last]), kind="stable")]
        last = bands[number][-1:].tolist()
    return np.concatenate(bands)
