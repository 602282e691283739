"""Chooses the number of clusters, where it is not known, by silhouette (section 3.2.3)."""

from collections.abc import Sequence

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.paper.algorithms import ALGORITHMS
from linking.clustering.paper.measures import rate_silhouette

MOST_CLUSTERS = 50


def list_counts(size: int, known: int | None = None) -> Sequence[int]:
    """Silhouette needs three instances. Fewer are put together, which section 3.2.4 finds is usually right."""
    return [known] if known else range(2, min(size - 1, MOST_CLUSTERS) + 1) or [1]


def pick_best(similarity: Floats, labels: Ints) -> Ints:
    """Return the row of labels with the best silhouette, or the first of several."""
    return np.asarray(labels[rate_silhouette(similarity, labels).round(9).argmax()])


def run_algorithm(algorithm: str, matrices: Floats, known: int | None = None) -> Ints:
    """Return a row of labels for each matrix, with the `known` number of clusters if there is one."""
    if matrices.shape[-1] == 1:
        return np.zeros(matrices.shape[:2], dtype=np.int64)
    options = ALGORITHMS[algorithm](matrices, list_counts(matrices.shape[-1], known))
    return np.stack([pick_best(*pair) for pair in zip(matrices, options, strict=True)])
