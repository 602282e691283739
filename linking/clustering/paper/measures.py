"""The 12 internal measures (section 2.3.2), signed so that higher is better, and the V-measure that checks them.

An internal measure rates rows of labels, each numbered from 0 without gaps and with at least two clusters. Silhouette
and Dunn take 1 minus the similarity as distance. The four that need centroids take points whose dot products are the
similarities. Definitions follow Liu and others (2010).
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr

from linking.arrays import Floats, Ints
from linking.clustering.paper.criteria import CRITERIA, spread

Measure = Callable[[Floats, Ints], Floats]

_TINY = 1e-12


def rate_silhouette(similarity: Floats, labels: Ints) -> Floats:
    """A singleton counts 0. One cluster has no silhouette, and gets the worst, -1."""
    members = spread(labels)
    sizes, sums = members.sum(-1, keepdims=True), members @ (1 - similarity)
    fellows = (members * sizes).sum(-2) - 1
    inner = (members * sums).sum(-2) / np.maximum(fellows, 1)
    outer = np.where((members == 0) & (sizes > 0), sums / np.maximum(sizes, 1), 1).min(-2)
    widths = (fellows > 0) * (outer - inner) / np.maximum(np.maximum(inner, outer), _TINY)
    return np.where((sizes > 0).sum((-2, -1)) > 1, widths.mean(-1), -1)


def rate_dunn(similarity: Floats, labels: Ints) -> Floats:
    together, distance = labels[..., None] == labels[..., None, :], 1 - similarity
    gap, diameter = np.where(together, 1, distance).min((-2, -1)), np.where(together, distance, 0).max((-2, -1))
    return np.asarray(gap / np.maximum(diameter, _TINY))


def embed(similarity: Floats) -> Floats:
    """A learned similarity may have negative eigenvalues, which are dropped."""
    values, vectors = np.linalg.eigh(similarity)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))


class _Shape:
    """A clustering of points: its centroids, their distances apart, and each cluster's scatter."""

    def __init__(self, points: Floats, labels: Ints) -> None:
        self.points, self.labels, self.members = points, labels, spread(labels)
        self.sizes = self.members.sum(1)
        means = self.members / self.sizes[:, None]
        self.centres = means @ points
        squares = (points - self.centres[labels]) ** 2
        self.error, self.radii = squares.sum(), means @ np.sqrt(squares.sum(1))
        self.variances = np.linalg.norm(means @ squares, axis=1)
        self.scatter = self.variances.mean() / max(np.linalg.norm(points.var(0)), _TINY)
        self.is_pair = ~np.eye(len(means), dtype=bool)
        self.gaps = np.maximum(cdist(self.centres, self.centres), _TINY) * self.is_pair

    def rate_calinski_harabasz(self) -> float:
        between = self.sizes @ ((self.centres - self.points.mean(0)) ** 2).sum(1)
        return float(between * (len(self.points) - len(self.sizes)) / max(self.error * (len(self.sizes) - 1), _TINY))

    def rate_davies_bouldin(self) -> float:
        return -float((np.add.outer(self.radii, self.radii) / np.where(self.is_pair, self.gaps, np.inf)).max(1).mean())

    def find_separation(self) -> float:
        return float(self.gaps.max() / self.gaps[self.is_pair].min() * (1 / self.gaps.sum(1)).sum())

    def rate_s_dbw(self) -> float:
        reach = np.sqrt(self.variances.sum()) / len(self.sizes)
        first, second = np.nonzero(self.is_pair)

        def count_near(spots: Floats) -> Floats:
            is_near = cdist(spots, self.points) <= reach
            return np.asarray((is_near * (self.members[first] + self.members[second])).sum(1))

        peaks = np.maximum(count_near(self.centres[first]), count_near(self.centres[second]))
        saddles = count_near((self.centres[first] + self.centres[second]) / 2)
        return -float(self.scatter + (saddles / np.maximum(peaks, 1)).mean())


def _rate_shapes(rate: Callable[[_Shape], float], similarity: Floats, labels: Ints) -> Floats:
    points = embed(similarity)
    return np.array([rate(_Shape(points, row)) for row in labels])


def _rate_sd(similarity: Floats, labels: Ints) -> Floats:
    """Scatter is weighted by the separation of the row with the most clusters."""
    separations = _rate_shapes(_Shape.find_separation, similarity, labels)
    scatters = _rate_shapes(lambda shape: float(shape.scatter), similarity, labels)
    return np.asarray(-(separations[labels.max(1).argmax()] * scatters + separations))


MEASURES: dict[str, Measure] = {
    **{name: criterion.rate for name, criterion in CRITERIA.items()},
    "calinski-harabasz": partial(_rate_shapes, _Shape.rate_calinski_harabasz),
    "dunn": rate_dunn,
    "silhouette": rate_silhouette,
    "davies-bouldin": partial(_rate_shapes, _Shape.rate_davies_bouldin),
    "sd": _rate_sd,
    "s-dbw": partial(_rate_shapes, _Shape.rate_s_dbw),
}


def score_v_measure(labels: Ints, gold: Ints) -> Floats:
    """Rosenberg and Hirschberg's measure for each row of labels: twice the mutual information over both entropies."""
    joint = spread(labels) @ spread(gold).T / len(gold)
    both = entr(joint.sum(-1)).sum(-1) + entr(joint.sum(-2)).sum(-1)
    return np.where(both > _TINY, 2 - 2 * entr(joint).sum((-2, -1)) / np.maximum(both, _TINY), 1)
