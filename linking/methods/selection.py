"""Turns a ranker's scores into a choice among the candidates and NIL."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from linking.arrays import Floats
from linking.base.profiles import Profile
from linking.cases import Case
from linking.records import UNKNOWN_TYPE

_BEST = 5
_HAIR = 1e-4


class Cut(NamedTuple):
    """NIL competes with the score `threshold`. `scale` turns differences of score into log-odds."""

    threshold: float
    scale: float

    def weigh(self, scores: Floats) -> Floats:
        return np.asarray(softmax(self.scale * np.append(scores, self.threshold).astype(float)))


def passes_type_filter(profile: Profile) -> bool:
    """The paper also rejects an entry of which nothing is known. Most bases have too many of those."""
    return profile.type != UNKNOWN_TYPE or not profile.kind


def filter_types(case: Case, scores: Floats, floor: float) -> Floats:
    """Put under `floor` all but those of the five best that have a wanted type (CEA paper, section 2.5.3).

    The five stay ahead of the rest, so that a reviewer sees them and the diagnostics can tell the two steps apart.
    """
    order, kept = np.argsort(-scores, kind="stable"), scores.astype(float)
    for at in order[:_BEST]:
        if not passes_type_filter(case.candidates[at].profile):
            kept[at] = min(kept[at], floor - _HAIR)
    kept[order[_BEST:]] = np.minimum(kept[order[_BEST:]], kept[order[:_BEST]].min(initial=floor) - _HAIR)
    return kept


def learn_threshold(scores: Sequence[Floats], places: Sequence[int], is_nil: Sequence[bool]) -> float:
    """Return the score that the best candidate must reach for the most cases to come out right."""
    tops, level = np.unique([each.max() for each in scores], return_inverse=True)
    gains = [int(each.argmax() == at) - nil for each, at, nil in zip(scores, places, is_nil, strict=True)]
    lost = np.append(0, np.bincount(level, gains).cumsum())
    edges = np.concatenate([[tops[0] - 2 * _HAIR], tops, [tops[-1] + 2 * _HAIR]])
    best = int(lost.argmin())
    return float(edges[best : best + 2].mean())


def learn_scale(scores: Sequence[Floats], places: Sequence[int], is_nil: Sequence[bool], threshold: float) -> float:
    """Return the scale at which the winner's chance best foretells whether it is right."""
    table = np.full((len(scores), max(map(len, scores)) + 1), -np.inf)
    table[:, -1] = threshold
    for row, each in zip(table, scores, strict=True):
        row[: len(each)] = each
    is_right = np.where(is_nil, table.shape[1] - 1, places) == table.argmax(axis=1)
    is_right &= np.array(is_nil) | (np.array(places) < [len(each) for each in scores])

    def measure_error(exponent: float) -> float:
        return float(((softmax(np.exp(exponent) * table, axis=1).max(axis=1) - is_right) ** 2).sum())

    return float(np.exp(minimize_scalar(measure_error, bounds=(-2, 6), method="bounded").x))
