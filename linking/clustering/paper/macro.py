"""Macro collaborative clustering (section 2.3.3): the 84 clusterers, and the schemes that choose among them."""

from collections.abc import Sequence

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.catalogue import ALGORITHMS, CLUSTERERS, FAMILIES, SIMILARITIES
from linking.clustering.paper.measures import rate_silhouette
from linking.clustering.paper.selection import run_algorithm

_ALGORITHM_OF, _SIMILARITY_OF = np.array(list(CLUSTERERS.values())).T


def run_ensemble(matrices: Floats, known: int | None = None) -> Ints:
    """Take a matrix for each of `SIMILARITIES`, and return a row of labels for each of `CLUSTERERS`."""
    return np.concatenate([run_algorithm(algorithm, matrices, known) for algorithm in ALGORITHMS])


def list_groups(scheme: str, matrices: Floats, ensemble: Ints, merits: Sequence[float]) -> list[Ints]:
    """Return the ensemble's rows in groups, in the order in which the scheme adds them (section 3.2.3).

    Only the fourth scheme reads `merits`: each clusterer's V-measure, which the paper takes from the very answer.
    """
    if scheme == "similarity":
        return [np.flatnonzero(name == _SIMILARITY_OF) for name in SIMILARITIES]
    if scheme == "algorithm":
        return [np.flatnonzero(np.isin(_ALGORITHM_OF, FAMILIES[name])) for name in ("rbr", "direct", "agglo")]
    scores = np.array(merits)
    if scheme == "silhouette":
        scores = rate_silhouette(matrices, ensemble.reshape(len(ALGORITHMS), len(matrices), -1)).ravel()
    return np.split(np.argsort(-scores.round(9), kind="stable"), 4)
