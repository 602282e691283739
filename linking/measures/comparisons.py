"""Three ways to compare a system's clustered items with the gold ones. Either side may lack some items."""

from collections import Counter
from collections.abc import Hashable, Mapping
from math import fsum
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

Clusters = Mapping[Any, Hashable]
"""Each item's cluster."""

_BATCH = 1000
"""Clusters matched in one call. The solver is quadratic in them, while each call has a fixed cost."""


class Score(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return _divide(2 * self.precision * self.recall, self.precision + self.recall)


def compare_sets(system: Clusters, gold: Clusters) -> Score:
    shared = len(system.keys() & gold.keys())
    return Score(_divide(shared, len(system)), _divide(shared, len(gold)))


def compare_b_cubed(system: Clusters, gold: Clusters) -> Score:
    """B-cubed (Bagga and Baldwin, 1998). The n items that two clusters share each score n over their cluster's size."""
    overlaps = _count_overlaps(system, gold)

    def average(side: int, clusters: Clusters) -> float:
        sizes = Counter(clusters.values())
        return _divide(fsum(count * count / sizes[pair[side]] for pair, count in overlaps.items()), len(clusters))

    return Score(average(0, system), average(1, gold))


def compare_ceaf(system: Clusters, gold: Clusters) -> Score:
    """Mention-based CEAF (Luo, 2005): the items shared under the best one-to-one pairing of clusters."""
    overlaps = _count_overlaps(system, gold)
    shared = _pair_clusters(overlaps) if overlaps else 0
    return Score(_divide(shared, len(system)), _divide(shared, len(gold)))


def _count_overlaps(system: Clusters, gold: Clusters) -> Counter[tuple[Hashable, Hashable]]:
    return Counter((cluster, gold[item]) for item, cluster in system.items() if item in gold)


def _pair_clusters(overlaps: Counter[tuple[Hashable, Hashable]]) -> int:
    """Clusters compete only within a connected component of the overlaps, so components are solved a few at a time."""
    numbers: dict[tuple[int, Hashable], int] = {}
    edges = np.array([[numbers.setdefault(node, len(numbers)) for node in enumerate(pair)] for pair in overlaps])
    counts = np.fromiter(overlaps.values(), dtype=np.int64)
    graph = csr_array((counts, (edges[:, 0], edges[:, 1])), shape=(len(numbers), len(numbers)))
    _, components = connected_components(graph, directed=False)
    batches = (np.cumsum(np.bincount(components)) // _BATCH)[components[edges[:, 0]]]
    order = np.argsort(batches, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(batches[order])) + 1)
    return sum(_match(edges[group], counts[group]) for group in groups)


def _match(edges: np.ndarray, counts: np.ndarray) -> int:
    sides = [np.unique(side, return_inverse=True)[1].astype(np.int32) for side in edges.T]
    rows, columns = sorted(sides, key=np.max)
    height = int(rows.max()) + 1
    # The solver must match every row, and takes a weight of 0 for no edge. So each row gets a spare column that is
    # worth 1, and each real edge 1 more than its count.
    weights = hstack([csr_array((counts + 1.0, (rows, columns))), eye_array(height)], format="csr")
    return round(float(weights[min_weight_full_bipartite_matching(weights, maximize=True)].sum())) - height


def _divide(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
