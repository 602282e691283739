"""Micro collaborative clustering (section 2.3.2, Algorithm 1), with the settings of section 3.2.3."""

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.paper.algorithms import renumber
from linking.clustering.paper.measures import rate_silhouette
from linking.clustering.paper.selection import run_algorithm

_STEP, _TRIALS, _ITERATIONS = 5, 10, 6


def collaborate(algorithm: str, similarity: Floats, size: int, known: int | None = None) -> tuple[Ints, Ints]:
    """The matrix's first `size` instances are the mentions, and the rest are the pool of collaborators.

    Return the mentions' labels, and the instances that gave them: the mentions, then the collaborators chosen.
    Unlike line 12 of the algorithm, we take none if none improves on the silhouette of line 1.
    """
    random = np.random.default_rng(0)

    def try_out(trials: Ints) -> tuple[float, Ints, Ints]:
        labels = run_algorithm(algorithm, similarity[trials[..., None], trials[:, None]], known)[:, :size]
        qualities = rate_silhouette(similarity[:size, :size], labels).round(9)
        return qualities.max(), renumber(labels[qualities.argmax()]), trials[qualities.argmax()]

    rounds = [try_out(np.arange(size)[None])]
    for _ in range(_ITERATIONS if size > 2 else 0):
        taken = rounds[-1][2]
        pool = np.setdiff1d(np.arange(len(similarity)), taken)
        if not pool.size:
            break
        picks = np.unique([np.sort(random.permutation(pool)[:_STEP]) for _ in range(_TRIALS)], axis=0)
        rounds.append(try_out(np.hstack([np.tile(taken, (len(picks), 1)), picks])))
    return max(rounds, key=lambda found: found[0])[1:]
