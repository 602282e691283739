"""Estimates the chance that each response is right, from votes at first and from verdicts as they arrive."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from validation.features.shallow import describe_fillers, find_shape
from validation.features.votes import describe_votes, tabulate, weigh_votes
from validation.pool import Floats, Ints, Judgments, Pool, number_groups

ENOUGH_OF_EACH = 15
"""Right and wrong verdicts needed before a fitted model beats weighted votes."""


@dataclass(frozen=True)
class Estimate:
    method: str
    confidence: Floats


class Validator:
    """Builds a pool's features once, so that each refit costs only the fit."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._votes = weigh_votes(pool)
        self._features = _build_features(pool)
        self._model = LogisticRegression(C=0.5, max_iter=100, warm_start=True)

    def estimate(self, judgments: Judgments) -> Estimate:
        labels = judgments.right[judgments.judged]
        if min(labels.sum(), (~labels).sum()) < ENOUGH_OF_EACH:
            return Estimate("weighted votes", self._votes**2 / (1 + self._votes**2))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # The next refit carries on.
            self._model.fit(self._features[judgments.judged], labels)
        return Estimate("logistic regression", self._model.predict_proba(self._features)[:, 1])


def _build_features(pool: Pool) -> sparse.csr_array:
    def indicate(group: Ints) -> sparse.csr_array:
        return tabulate(np.arange(len(pool)), group, (len(pool), group.max() + 1))

    measured = np.column_stack(list((describe_votes(pool) | describe_fillers(pool)).values()))
    shapes = number_groups((response.slot, find_shape(response.filler)) for response in pool.responses)
    runs = tabulate(pool.lines.response, pool.lines.run, (len(pool), len(pool.runs)))
    return sparse.hstack([scale(measured) / 2, runs, indicate(pool.slot), indicate(shapes)], format="csr")
