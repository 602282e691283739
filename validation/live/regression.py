"""Logistic regression around an offset, which scikit-learn's does not take."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, log_expit

from linking.arrays import Bools, Floats

_MOST_STEPS = 12


def fit_logistic(
    design: sparse.csr_array, offset: Floats, labels: Bools, *, start: Floats | None = None, tolerance: float = 0.5
) -> Floats:
    """Return the likeliest weights under a standard normal prior: scale a column to widen its prior.

    Truncated Newton steps, until one gains less than `tolerance` in log-likelihood. From a near `start` one does.
    """
    used = np.flatnonzero(np.bincount(design.indices, minlength=design.shape[1]))
    result = np.zeros(design.shape[1])
    design = design[:, used]
    transposed, squares, sign = design.T, design.power(2).T, np.where(labels, 1.0, -1.0)
    weights = np.zeros(len(used)) if start is None else start[used]

    def find_loss(weights: Floats) -> float:
        return float(weights @ weights / 2 - log_expit(sign * (offset + design @ weights)).sum())

    loss = find_loss(weights)
    for _ in range(_MOST_STEPS if len(used) else 0):
        chance = expit(offset + design @ weights)
        curvature = chance * (1 - chance)
        hessian = LinearOperator(
            (len(used),) * 2, lambda v, c=curvature: transposed @ (c * (design @ v)) + v, dtype=float
        )
        scaling = sparse.diags_array(1 / (1 + 0.05 * (squares @ curvature)))
        step, _ = cg(hessian, transposed @ (labels - chance) - weights, rtol=0.05, maxiter=30, M=scaling)
        while (lower := find_loss(weights + step)) > loss + 1e-9:
            step /= 2
        weights, gain, loss = weights + step, loss - lower, lower
        if gain < tolerance:
            break
    result[used] = weights
    return result
