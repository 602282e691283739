"""Average-link clustering that obeys what people have said."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from linking.arrays import Bools, Floats, Ints
from linking.clustering.blocks import connect

_CUT, _NEVER = 100.0, 1e12
"""Distances: that of affinity 0, and one that no averaging brings down to it."""


class Constraint(NamedTuple):
    """Two mentions, by their places in a block, that are the same thing or different things."""

    first: int
    second: int
    is_same: bool


class Settled(NamedTuple):
    """All the pairs that are known to be the same, and to be different."""

    same: Bools
    different: Bools


def close_constraints(size: int, constraints: Sequence[Constraint]) -> Settled:
    """Work out what follows from the constraints. Where both "same" and "different" do, "same" holds."""
    chain = connect(size, [(first, second) for first, second, is_same in constraints if is_same])
    apart = np.zeros((chain.max() + 1,) * 2, dtype=bool)
    for first, second, is_same in constraints:
        if not is_same and chain[first] != chain[second]:
            apart[chain[first], chain[second]] = apart[chain[second], chain[first]] = True
    return Settled(chain[:, None] == chain, apart[chain][:, chain])


def join(affinity: Floats, settled: Settled | None = None) -> Ints:
    """Merge clusters while their mean affinity is above 0. That may leave one cluster, or one for each mention."""
    if len(affinity) == 1:
        return np.zeros(1, dtype=np.int64)
    distance = _CUT - affinity
    if settled:
        distance[settled.same], distance[settled.different] = 0, _NEVER
    return np.asarray(fcluster(linkage(squareform(distance, checks=False), "average"), _CUT, "distance") - 1)
