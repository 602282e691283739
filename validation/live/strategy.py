"""Orders a pool by the chance that a response is right and new, or by what it would tell about the runs' scores."""

from collections.abc import Iterator
from functools import partial
from heapq import nlargest

import numpy as np
from scipy.special import expit

from linking.trees import apply_trees
from validation.discovery import has_dried_up, mark_discoveries
from validation.features.columns import measure
from validation.features.memory import find_moments, select_signs_of_repeats
from validation.live.description import Description
from validation.live.families import SECOND_LOOK
from validation.live.learner import Fit, Learner
from validation.live.order import order_queue, space_out, value_for_scores
from validation.live.reasons import explain
from validation.live.training import UNTRAINED
from validation.pool import Judgments, Pool
from validation.strategies.catalogue import Aim
from validation.strategies.contract import Ranking, Setup

_OPTIMISM = 0.5
"""Standard errors added to the odds when ordering. Else a slot that training wrongly wrote off is never tried."""

_FEATURES_SHOWN = 20
_TREES = "how the other signs combine"


class Live:
    def __init__(self, pool: Pool, setup: Setup) -> None:
        self._pool, self._aim = pool, setup.aim
        weights, description = setup.weights or UNTRAINED, Description(pool)
        self._memory, has_document = description.memory, description.has_document
        self._reads = "with document text" if has_document.any() else "without document text"
        parts = {part: rows for part, rows in {"text": has_document, "plain": ~has_document}.items() if rows.any()}
        priors = [(rows, {**weights[part], SECOND_LOOK: {_TREES: 1.0}}) for part, rows in parts.items()]
        correction = sum(
            rows * apply_trees(weights["trees"][part], description.look_again(part, priors), len(pool))
            for part, rows in parts.items()
        )
        self._rightness = Learner(description.select("text") | {SECOND_LOOK: measure({_TREES: correction})}, priors)
        self._novelty = Learner(description.novelty, [(np.ones(len(pool), dtype=bool), weights["novelty"])])

    def rank(self, judgments: Judgments) -> Ranking:
        pool, rows = self._pool, np.array(judgments.sequence, dtype=np.int64)
        recalled = self._memory.recall(judgments, find_moments(judgments))
        right, discoveries = judgments.right[rows], mark_discoveries(pool, judgments)
        fit = self._rightness.fit(recalled, rows, right)
        novelty = expit(self._novelty.fit(select_signs_of_repeats(recalled), rows[right], discoveries[right]).odds)
        confidence = expit(fit.odds)

        if self._aim is Aim.SCORES or (self._aim is Aim.AUTOMATIC and has_dried_up(discoveries, len(pool))):
            aim, value = "sharpening scores", value_for_scores(pool, confidence, novelty)
        else:
            aim, value = "looking for new classes", expit(fit.odds + _OPTIMISM * fit.doubt) * novelty
        priority = space_out(pool, judgments, value)

        def order() -> Iterator[int]:
            yield from order_queue(pool, judgments, priority).tolist()

        return Ranking(
            order=order(),
            confidence=confidence,
            method=f"the live model {self._reads}, {aim}",
            explain=partial(explain, pool, fit, novelty),
            weigh_features=partial(_list_strongest, fit),
            priority=priority,
        )

    def patience(self, judgments: Judgments) -> int:
        """A verdict teaches less the more there are. The live queue refits sooner still."""
        judged, size = len(judgments.sequence), len(self._pool)
        return max(min(25, size // 100 + 1), round(judged * (0.04 if judged < 0.3 * size else 0.1)))


def _list_strongest(fit: Fit) -> dict[str, float]:
    return dict(nlargest(_FEATURES_SHOWN, fit.weigh_columns().items(), key=lambda effect: abs(effect[1])))
