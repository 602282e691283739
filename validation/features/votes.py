"""Features that emerge from merging runs."""

import numpy as np
from scipy import sparse

from linking.arrays import Floats, Ints
from validation.pool import Pool


def tabulate(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """Return a matrix with a 1 wherever a row and a column occur together."""
    table = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    table.data[:] = 1
    return table


def find_group_maximum(group: Ints, values: Floats) -> Floats:
    """Return for each row the greatest value in its group."""
    best = np.full(group.max() + 1, -np.inf)
    np.maximum.at(best, group, values)
    return best[group]


def tabulate_teams(pool: Pool, group: Ints) -> sparse.csr_array:
    """Return which teams gave something in each group of responses."""
    team = pool.team_of_run
    return tabulate(group[pool.lines.response], team[pool.lines.run], (group.max() + 1, team.max() + 1))


def weigh_votes(pool: Pool) -> Floats:
    """Count the teams behind each answer, each weighted by how often another team agrees with it.

    A team's runs are near copies and the worst runs are the largest, so a plain count of runs misleads.
    """
    teams = tabulate_teams(pool, pool.answer)
    agreement = (teams.T @ (teams.sum(axis=1) > 1) + 1) / (teams.sum(axis=0) + 2)
    return np.asarray((teams @ agreement)[pool.answer])


def rank_values(values: Floats) -> Floats:
    """Rank from 1, with ties at their average. SciPy's `rankdata` does the same, but takes half a second to import."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def rank_confidences(pool: Pool) -> Floats:
    """Return each line's confidence as a rank from 0 to 1 within its own run, since every team has its own scale."""
    ranks = np.empty(len(pool.lines.run))
    for run in range(len(pool.runs)):
        own = pool.lines.run == run
        ranks[own] = (rank_values(np.nan_to_num(pool.lines.confidence[own])) - 0.5) / max(own.sum(), 1)
    return ranks
