"""What stands in for a slot's regression, and the second step's adjustments and filter (section 5.3)."""

import numpy as np
from scipy.special import logit

from linking.arrays import Floats
from validation.features.votes import find_group_maximum, rank_confidences
from validation.paper.consistency import mark_misfits, rank_runs
from validation.paper.features import KEYWORD, SAME, Distance, Features, count_teams, find_best_line
from validation.paper.selection import INTERCEPT
from validation.pool import Pool

THRESHOLD = 0.5

LOW_PERFORMERS = "only the least consistent runs gave the answer"
HIGH_PERFORMER = "few teams gave the answer, but a highly consistent run did"
CONFIDENCE = "the runs' confidence, rescaled for each run"
MISFIT = "the filler is of the wrong type"

AMOUNTS = {INTERCEPT: 0.0, LOW_PERFORMERS: -1.0, HIGH_PERFORMER: 0.5, CONFIDENCE: 1.0, MISFIT: -2.0, KEYWORD: 0.5}
"""What each adjustment adds to the log-odds, unless training has estimated it."""

LONGEST = {Distance.NONE: np.inf, Distance.TOKENS: 40, Distance.PARSE: 8}
"""The longest distance that passes the filter, unless training has estimated it."""

FILTERED = 0.25
"""Scales the confidence of what the filter removes: below the threshold, but still in order."""

_BY_TEAMS = np.array([0.05, 0.3, 0.5, 0.8])
"""Roughly how often an answer from one, two, three and more teams is right in TAC's pools."""
_FEW_TEAMS = 2


def apply_rules(pool: Pool, features: Features) -> Floats:
    """Return the first step's log-odds for slots that have no regression."""
    teams = np.minimum(count_teams(pool).astype(int), len(_BY_TEAMS))
    return np.asarray(logit(_BY_TEAMS[teams - 1]) - 2 * features[SAME])


def describe_adjustments(pool: Pool) -> Features:
    """Return how far each adjustment that needs no document applies to each response.

    Low and high performers are the outer thirds of the runs. Rescaled confidence is a wish of section 8: a line's rank
    within its run, which counts for more the more consistent the run is.
    """
    standing = rank_runs(pool)[pool.lines.run]
    best = find_group_maximum(pool.answer, find_best_line(pool, standing))
    return {
        INTERCEPT: np.ones(len(pool)),
        LOW_PERFORMERS: (best < 1 / 3).astype(float),
        HIGH_PERFORMER: ((best > 2 / 3) & (count_teams(pool) <= _FEW_TEAMS)).astype(float),
        CONFIDENCE: find_best_line(pool, rank_confidences(pool) * standing) - 0.25,
        MISFIT: mark_misfits(pool).astype(float),
    }
