"""The four consensus functions (section 2.3.3), which make one clustering of many.

We partition the three graphs spectrally, and choose an unknown number of clusters by silhouette on the co-association
matrix. Each function returns a row of labels for each number of clusters wanted.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import eigh, qr

from linking.arrays import Floats, Ints
from linking.clustering.paper.algorithms import link, renumber
from linking.clustering.paper.criteria import spread
from linking.clustering.paper.selection import list_counts, pick_best


def agree(consensus: str, ensemble: Ints, known: int | None = None) -> Ints:
    """`ensemble` has a row of labels for each clusterer."""
    if (ensemble == ensemble[0]).all():
        return np.asarray(ensemble[0])
    options = CONSENSUS[consensus](ensemble, list_counts(ensemble.shape[1], known))
    return renumber(pick_best(_associate(ensemble), options))


def _link_associations(ensemble: Ints, counts: Sequence[int]) -> Ints:
    return np.asarray(link("average", _associate(ensemble)[None], counts)[0])


def _cut_instances(ensemble: Ints, counts: Sequence[int]) -> Ints:
    return _cut_graph(_associate(ensemble), counts)


def _cut_clusters(ensemble: Ints, counts: Sequence[int]) -> Ints:
    """Group the clusters by Jaccard overlap. An instance joins the group whose clusters hold it most often."""
    clusters, copies = _list_clusters(ensemble)
    shared, sizes = clusters @ clusters.T, clusters.sum(1)
    groups = spread(_cut_graph(shared / (np.add.outer(sizes, sizes) - shared) * np.outer(copies, copies), counts))
    votes = (groups * copies) @ clusters / np.maximum(groups @ copies, 1)[..., None]
    return np.asarray(votes.argmax(1))


def _cut_both(ensemble: Ints, counts: Sequence[int]) -> Ints:
    """The bipartite graph's eigenvectors are the singular vectors of its block of edges."""
    clusters, copies = _list_clusters(ensemble)
    of_clusters, _, of_instances = np.linalg.svd(_normalise(clusters * copies[:, None]), full_matrices=False)
    return _round_vectors(np.vstack([of_instances.T, of_clusters]), counts)[:, : ensemble.shape[1]]


CONSENSUS: dict[str, Callable[[Ints, Sequence[int]], Ints]] = {
    "coassoc": _link_associations,
    "ibgf": _cut_instances,
    "cbgf": _cut_clusters,
    "hbgf": _cut_both,
}


def _associate(ensemble: Ints) -> Floats:
    return np.asarray((ensemble[:, None] == ensemble[..., None]).mean(0))


def _list_clusters(ensemble: Ints) -> tuple[Floats, Ints]:
    """Return the distinct clusters as rows of 0 and 1, and how many clusterers found each."""
    clusters = spread(ensemble).reshape(-1, ensemble.shape[1])
    return np.unique(clusters[clusters.any(1)], axis=0, return_counts=True)


def _normalise(edges: Floats) -> Floats:
    return np.asarray(edges / np.sqrt(np.outer(edges.sum(1), edges.sum(0))))


def _cut_graph(edges: Floats, counts: Sequence[int]) -> Ints:
    _, vectors = eigh(_normalise(edges), subset_by_index=(max(len(edges) - max(counts), 0), len(edges) - 1))
    return _round_vectors(vectors[:, ::-1], counts)


def _round_vectors(vectors: Floats, counts: Sequence[int]) -> Ints:
    """Turn leading eigenvectors into labels by pivoted QR, which unlike k-means needs no seed and no restarts."""
    rows = []
    for leading in (vectors[:, :count] for count in counts):
        pivots = qr(leading.T, mode="r", pivoting=True)[1][: leading.shape[1]]
        left, _, right = np.linalg.svd(leading[pivots].T)
        rows.append(np.abs(leading @ left @ right).argmax(1))
    return np.stack(rows)
