"""Guesses each run's quality, without a key, from how often its fillers are of the wrong type (section 5.3)."""

import numpy as np

from linking.arrays import Bools, Floats
from validation.features.votes import rank_values
from validation.gazetteers import fits_type
from validation.pool import Pool

_PRIOR_LINES = 10
"""A run starts with this many average lines, so that a tiny one is not taken for the best or the worst."""
_TELLING = 0.1
"""The spread in consistency at which the order of the runs is believed in full."""


def mark_misfits(pool: Pool) -> Bools:
    fits = (fits_type(response.filler, pool.slots[response.slot].filler_type) for response in pool.responses)
    return np.array([fit is False for fit in fits], dtype=bool)


def measure_consistency(pool: Pool) -> Floats:
    """Return the share of each run's fillers that may be of their slot's type."""
    fits, run, runs = ~mark_misfits(pool)[pool.lines.response], pool.lines.run, len(pool.runs)
    prior = _PRIOR_LINES * fits.mean()
    fitting, given = np.bincount(run, fits, minlength=runs), np.bincount(run, minlength=runs)
    return np.asarray((fitting + prior) / (given + _PRIOR_LINES))


def rank_runs(pool: Pool) -> Floats:
    """Return each run's standing by consistency, from near 0 for the worst to near 1 for the best.

    Where every run checks its types, a few stray fillers would decide the order, so all standings close in on 0.5.
    """
    consistency = measure_consistency(pool).round(12)
    standing = (rank_values(consistency) - 0.5) / len(pool.runs)
    return np.asarray(0.5 + (standing - 0.5) * min(float(np.ptp(consistency)) / _TELLING, 1))
