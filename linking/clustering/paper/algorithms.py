"""The 21 clustering algorithms (section 2.3.3): linkage, and three searches over the table of criteria.

Each takes a stack of similarity matrices and the numbers of clusters wanted, and returns labels by matrix, number of
clusters and instance. Working on all at once keeps the loops in NumPy.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from linking.arrays import Bools, Floats, Ints
from linking.clustering.catalogue import LINKAGES
from linking.clustering.paper.criteria import CRITERIA, Criterion
from linking.clustering.paper.refinement import refine

Algorithm = Callable[[Floats, Sequence[int]], Ints]

_TRIES = 3
"""Seeded starts of each search, of which the best is kept."""


def grow_tree(similarity: Floats, method: str) -> Floats:
    """Return SciPy's linkage matrix, with 1 minus the similarity as distance."""
    return np.asarray(linkage(squareform(1 - similarity, checks=False), method))


def link(method: str, matrices: Floats, counts: Sequence[int]) -> Ints:
    size = matrices.shape[-1]
    merges = np.stack([grow_tree(matrix, method)[:, :2] for matrix in matrices])
    levels = [np.tile(np.arange(size), (len(matrices), 1))]
    for step in range(size - min(counts)):
        is_merged = (levels[-1][..., None] == merges[:, step, None]).any(-1)
        levels.append(np.where(is_merged, size + step, levels[-1]))
    return renumber(np.stack([levels[size - count] for count in counts], axis=1))


def agglomerate(criterion: Criterion, matrices: Floats, counts: Sequence[int]) -> Ints:
    """Start from singletons, and always make the merge that leaves the criterion best."""
    between, total, size = matrices.copy(), matrices.sum(-1), np.ones(matrices.shape[:2])
    stack, instances = np.arange(len(matrices)), matrices.shape[-1]
    levels = [np.tile(np.arange(instances), (len(matrices), 1))]
    for clusters in range(instances, min(counts), -1):
        within = between.diagonal(axis1=1, axis2=2)
        shares = criterion.share(size, within, total)
        merged = criterion.share(_add_pairs(size), _add_pairs(within) + 2 * between, _add_pairs(total))
        values = criterion.combine(shares.sum(-1)[..., None, None] - _add_pairs(shares) + merged)
        values[:, np.tri(clusters, dtype=bool)] = -np.inf
        kept, gone = np.divmod(values.reshape(len(stack), -1).argmax(1), clusters)
        # The last cluster takes the place that the merge frees, so the arrays shrink.
        for sums in (size, total, between, between.transpose(0, 2, 1)):
            sums[stack, kept] += sums[stack, gone]
            sums[stack, gone] = sums[:, -1]
        size, total, between = size[:, :-1], total[:, :-1], between[:, :-1, :-1]
        labels = np.where(levels[-1] == gone[:, None], kept[:, None], levels[-1])
        levels.append(np.where(labels == clusters - 1, gone[:, None], labels))
    return renumber(np.stack([levels[instances - count] for count in counts], axis=1))


def bisect(criterion: Criterion, matrices: Floats, counts: Sequence[int]) -> Ints:
    """Split the largest cluster in two, again and again, by the criterion on its members alone."""
    levels = [np.zeros(matrices.shape[:2], dtype=np.int64)]
    for new in range(1, max(counts)):
        largest = np.array([np.bincount(labels).argmax() for labels in levels[-1]])
        halves = _search(criterion, matrices, [2], levels[-1] == largest[:, None])[:, 0]
        levels.append(np.where(halves == 1, new, levels[-1]))
    return renumber(np.stack([levels[count - 1] for count in counts], axis=1))


def partition(criterion: Criterion, matrices: Floats, counts: Sequence[int]) -> Ints:
    """Find all the clusters at once."""
    return renumber(_search(criterion, matrices, counts, np.ones(matrices.shape[:2], dtype=bool)))


ALGORITHMS: dict[str, Algorithm] = {
    **{name: partial(link, method) for name, method in LINKAGES.items()},
    **{
        prefix + name: partial(search, criterion)
        for prefix, search in (("", agglomerate), ("r", bisect), ("d", partition))
        for name, criterion in CRITERIA.items()
    },
}


def renumber(labels: Ints) -> Ints:
    """Number each row's clusters from 0 in order of appearance, so that equal clusterings have equal labels."""
    first = (labels[..., None] == labels[..., None, :]).argmax(-1)
    return np.take_along_axis((first == np.arange(labels.shape[-1])).cumsum(-1) - 1, first, axis=-1)


def _add_pairs(values: Floats) -> Floats:
    return values[..., None] + values[..., None, :]


def _search(criterion: Criterion, matrices: Floats, counts: Sequence[int], is_member: Bools) -> Ints:
    """Give each member to the nearest of some random seeds, refine, and keep the best of the tries."""
    stack, size = np.arange(len(matrices))[:, None], matrices.shape[-1]
    starts = []
    for lots in np.random.default_rng(0).random((_TRIES, size)):
        seeds = np.argsort(np.where(is_member, lots, 1), axis=1, kind="stable")[:, : max(counts)]
        nearness = matrices[stack, seeds]
        nearness[stack, np.arange(max(counts)), seeds] = np.inf
        starts += [np.where(is_member, nearness[:, :count].argmax(1), -1) for count in counts]
    labels, values = refine(matrices, np.stack(starts, axis=1), criterion)
    best = values.round(9).reshape(len(stack), _TRIES, len(counts)).argmax(1)
    return np.asarray(labels[stack, best * len(counts) + np.arange(len(counts))])
