"""Intervals and a paired test, by resampling whole units: queries for slot filling, documents for linking.

`counts` has a row for each unit: how many responses were right, how many were given, and how many answers there were
to find. The plain percentile bootstrap is too sure of itself on few units, so its tails are widened as Student's t
widens the normal's (the expanded percentile interval).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from linking.arrays import Floats, Ints
from validation.audit.estimates import Interval

LEVEL = 0.9
MEASURES = ("precision", "recall", "f1")
_DRAWS = 2000


class Comparison(NamedTuple):
    """`difference` is the first run's F1 less the second's. `differing` counts the units where they differ."""

    difference: Interval
    p_value: float
    differing: int


def measure(totals: Ints | Floats) -> Floats:
    """Turn the three counts on the last axis into precision, recall and F1."""
    right, responses, answers = np.moveaxis(totals, -1, 0)
    wholes = np.stack([responses, answers, (responses + answers) / 2], axis=-1)
    scores: Floats = np.divide(right[..., None], wholes, out=np.zeros(wholes.shape), where=wholes > 0)
    return scores


def bound_scores(counts: Ints, *, seed: int) -> list[Interval]:
    """Return precision, recall and F1. One unit says nothing of the next, so its intervals span 0 to 1."""
    values, units = measure(counts.sum(axis=0)).tolist(), int(counts.any(axis=1).sum())
    if units < 2:
        return [Interval(0.0, value, 1.0) for value in values]
    draws = measure(_resample(counts, seed))
    return [_bound(value, column, units) for value, column in zip(values, draws.T, strict=True)]


def compare_runs(first: Ints, second: Ints, *, seed: int) -> Comparison:
    """Test, two-sided, whether the runs' F1 differs. Both are scored on the same resampled units.

    Only the units on which the runs differ carry evidence, so their number sets the widening.
    """
    value = float(measure(first.sum(axis=0))[2] - measure(second.sum(axis=0))[2])
    differing = int((first != second).any(axis=1).sum())
    if differing < 2:
        return Comparison(Interval(-1.0, value, 1.0) if differing else Interval(0.0, 0.0, 0.0), 1.0, differing)
    if first.tolist() < second.tolist():  # So that swapping the runs gives the same draws.
        (low, _, high), p_value, _ = compare_runs(second, first, seed=seed)
        return Comparison(Interval(-high, value, -low), p_value, differing)
    totals = _resample(np.hstack([first, second]), seed)
    draws = measure(totals[:, :3])[:, 2] - measure(totals[:, 3:])[:, 2]
    tail = (1 + min(np.sum(draws <= 0), np.sum(draws >= 0))) / (1 + _DRAWS)
    p_value = 2 * stdtr(differing - 1, ndtri(min(tail, 0.5)) * np.sqrt(1 - 1 / differing))
    return Comparison(_bound(value, draws, differing), float(p_value), differing)


def _resample(counts: Ints, seed: int) -> Floats:
    """Return each draw's totals. Equal rows are drawn as one, which keeps many thousands of documents cheap."""
    ordered = counts[np.lexsort(counts.T)]
    starts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    shares = np.diff(starts, append=len(counts)) / len(counts)
    weights = np.random.default_rng(seed).multinomial(len(counts), shares, size=_DRAWS)
    totals: Floats = weights @ ordered[starts].astype(float)
    return totals


def _bound(value: float, draws: Floats, units: int) -> Interval:
    tail = ndtr(stdtrit(units - 1, (1 - LEVEL) / 2) * np.sqrt(units / (units - 1)))
    low, high = np.quantile(draws, [tail, 1 - tail]).tolist()
    return Interval(min(low, value), value, max(high, value))
