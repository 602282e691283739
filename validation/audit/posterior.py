"""Bayesian logistic regression, by a Gaussian variational fit.

Draws around the posterior's mode would overstate rare events, since the logistic curve is convex there. This fit makes
the draws' mean chance, not the mode's, agree with the data.
"""

import numpy as np
from scipy.special import expit

from linking.arrays import Bools, Floats

_NODES, _MASSES = np.polynomial.hermite_e.hermegauss(9)
_MASSES = _MASSES / _MASSES.sum()
_STEPS, _TOLERANCE = 40, 0.01


def draw_coefficients(
    features: Floats, outcome: Bools, *, offset: Floats, weight: Floats, draws: int, random: np.random.Generator
) -> Floats:
    """Return a column of coefficients for each draw. Their prior is standard normal, so scale the features to suit.

    A row with a `weight` below 1 says less about the mean but is as noisy as any, so the covariance is a sandwich.
    """
    identity = np.eye(features.shape[1])
    mean, variance = np.zeros(len(identity)), np.zeros(len(features))
    for _ in range(_STEPS):
        chances = expit((offset + features @ mean)[:, None] + np.sqrt(variance)[:, None] * _NODES)
        slope = (chances * (1 - chances)) @ _MASSES
        covariance = np.linalg.inv(identity + features.T @ (features * (weight * slope)[:, None]))
        variance = ((features @ covariance) * features).sum(axis=1)
        step = covariance @ (features.T @ (weight * (outcome - chances @ _MASSES)) - mean)
        move = np.abs(features @ step).max(initial=0)
        mean += step / max(1, move / 2)  # Newton's method overshoots from a start that is far off.
        if move < _TOLERANCE:
            break
    noise = np.linalg.cholesky(identity + features.T @ (features * slope[:, None]))
    coefficients: Floats = mean[:, None] + covariance @ noise @ random.standard_normal((len(mean), draws))
    return coefficients
