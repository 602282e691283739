"""The six criteria of Zhao and Karypis, each as a sum over clusters or a ratio of two such sums."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linking.arrays import Floats, Ints

_TINY = 1e-12

Term = Callable[[Floats, Floats, Floats], Floats]
"""A cluster's share, from its size, the similarity within it, and that from its members to all. 0 if it is empty."""


def _i1(size: Floats, within: Floats, total: Floats) -> Floats:
    return within / np.maximum(size, 1)


def _i2(size: Floats, within: Floats, total: Floats) -> Floats:
    return np.sqrt(np.maximum(within, 0))


def _e1(size: Floats, within: Floats, total: Floats) -> Floats:
    return size * total / np.sqrt(np.maximum(within, _TINY))


def _g1(size: Floats, within: Floats, total: Floats) -> Floats:
    return (total - within) / np.maximum(within, _TINY)


class Criterion(NamedTuple):
    """`sign` is -1 for one that is minimised. A second term divides the first."""

    sign: int
    terms: tuple[Term, ...]

    def share(self, size: Floats, within: Floats, total: Floats) -> Floats:
        """Return the clusters' shares, with the terms along a new first axis."""
        return np.array([term(size, within, total) for term in self.terms])

    def combine(self, sums: Floats) -> Floats:
        """Turn the summed shares into a value that is better when higher."""
        return np.asarray(self.sign * (sums[0] if len(sums) == 1 else sums[0] / np.maximum(sums[1], _TINY)))

    def rate(self, similarity: Floats, labels: Ints) -> Floats:
        """Rate each row of labels, higher being better."""
        members = spread(labels)
        links = members @ similarity
        shares = self.share(members.sum(-1), (links * members).sum(-1), links.sum(-1))
        return self.combine(shares.sum(-1))


CRITERIA = {
    "i1": Criterion(1, (_i1,)),
    "i2": Criterion(1, (_i2,)),
    "e1": Criterion(-1, (_e1,)),
    "g1": Criterion(-1, (_g1,)),
    "h1": Criterion(1, (_i1, _e1)),
    "h2": Criterion(1, (_i2, _e1)),
}


def spread(labels: Ints) -> Floats:
    """Turn each row of labels into a matrix of clusters by instances. A label of -1 is in no cluster."""
    return np.asarray(labels[..., None, :] == np.arange(labels.max() + 1)[:, None], dtype=float)
