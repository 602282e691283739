"""Draws an audit by sequential Poisson sampling.

Each response of the frame gets a uniform number divided by its weight, and the frame is sorted by that. Every prefix is
then a sample with chances in proportion to the weights, so an audit can be read when partly judged, or be extended.
"""

from dataclasses import dataclass

import numpy as np

from linking.arrays import Bools, Floats, Ints
from validation.pool import Judgments, Pool

_SHARE, _SMALLEST, _LARGEST = 0.04, 200, 1000
_EVEN_SHARE = 0.25
"""The part of the sample that is spread evenly, so that the model's blind spots are seen too."""
_REPEAT = 0.5
"""Another citation of an answer known to be right can move a score, but finds no class."""
_FEW_LINES = 50
"""A run with fewer unjudged lines than this has little left to learn."""
_GAP_COST = 4


@dataclass(frozen=True)
class Frame:
    """The responses that were unjudged when the audit began, in the order drawn, with the model's opinion then.

    `key` ascends. A response is among those with a key below t with chance min(1, t * `weight`).
    """

    responses: Ints
    confidence: Floats
    weight: Floats
    key: Floats

    def __len__(self) -> int:
        return len(self.responses)

    def compute_inclusion(self, size: int) -> Floats:
        """Return each response's chance of being among the first `size`."""
        return np.minimum(1, self.key[size] * self.weight) if size < len(self) else np.ones(len(self))

    def count_reached(self, size: int, judgments: Judgments) -> int:
        """Return how far into a sample of `size` the assessors have come.

        A few skipped responses do not end it. Verdicts scattered beyond it were the queue's choice, so are not random.
        """
        steps = np.where(judgments.judged[self.responses[:size]], 1, -_GAP_COST)
        return int(np.argmax(np.concatenate([[0], np.cumsum(steps)])))

    def count_uncovered(self, judgments: Judgments) -> int:
        """Count the unjudged responses that had no chance of being drawn: added since, or their verdict undone."""
        return int(np.count_nonzero(~judgments.judged) - np.count_nonzero(~judgments.judged[self.responses]))


def choose_size(pool_size: int) -> int:
    return min(max(round(_SHARE * pool_size), _SMALLEST), _LARGEST)


def draw_frame(pool: Pool, judgments: Judgments, confidence: Floats, *, seed: int) -> Frame:
    waiting = np.flatnonzero(~judgments.judged)
    weight = _weigh(pool, judgments, confidence)[waiting]
    if len(waiting):
        weight = _EVEN_SHARE + (1 - _EVEN_SHARE) * weight / weight.mean()
    key = np.random.default_rng(seed).random(len(waiting)) / weight
    order = np.argsort(key, kind="stable")
    return Frame(waiting[order], confidence[waiting[order]], weight[order], key[order])


def rate_best_runs(pool: Pool, right: Bools) -> Floats:
    """Return for each response the best share of lines found right among the runs that gave it.

    A model that has judged the best of a good run tends to write off the rest, so this is a second opinion.
    """
    lines = pool.lines
    share = (np.bincount(lines.run, right[lines.response]) + 1) / (np.bincount(lines.run) + 2)
    best = np.zeros(len(pool))
    np.maximum.at(best, lines.response, share[lines.run])
    return best


def _weigh(pool: Pool, judgments: Judgments, confidence: Floats) -> Floats:
    """Neyman allocation: the doubt about a verdict, times its part in what is unknown of the runs that gave it."""
    chance = np.clip(confidence, rate_best_runs(pool, judgments.right) ** 2 / 2, 0.5)
    lines = pool.lines
    waiting = np.bincount(lines.run, ~judgments.judged[lines.response])
    reach = np.bincount(lines.response, 1 / (waiting[lines.run] + _FEW_LINES), minlength=len(pool))
    is_repeat = np.isin(pool.answer, pool.answer[judgments.right])
    weight: Floats = np.sqrt(chance * (1 - chance) * np.sqrt(reach)) * np.where(is_repeat, _REPEAT, 1)
    return weight
