"""Moves instances between clusters while a criterion improves, for many starting points at once."""

import numpy as np

from linking.arrays import Bools, Floats, Ints
from linking.clustering.paper.criteria import Criterion, spread

_MOVES = 200
"""Moves that one step weighs for each run: every move of a small problem, and a few instances' in a large one."""

_GAIN = 1e-10


def refine(matrices: Floats, starts: Ints, criterion: Criterion) -> tuple[Ints, Floats]:
    """Take labels by matrix, run and instance to local optima, and return them with their values.

    No cluster is emptied and no empty one is filled. Instances labelled -1 stay out.
    """
    runs = _Runs(matrices, starts, criterion)
    width = max(_MOVES // runs.size.shape[1], 1)
    active = np.arange(len(runs.labels))
    while active.size:
        steps = [runs.improve(active, slice(first, first + width)) for first in range(0, starts.shape[-1], width)]
        active = active[np.any(steps, axis=0)]
    values = criterion.combine(criterion.share(runs.size, runs.within, runs.total).sum(-1))
    return runs.labels.reshape(starts.shape), values.reshape(starts.shape[:2])


class _Runs:
    """The sums that the criteria need, by run and cluster. `links` holds each instance's similarity to each cluster."""

    def __init__(self, matrices: Floats, starts: Ints, criterion: Criterion) -> None:
        self.matrices, self.criterion = matrices, criterion
        self.owner = np.repeat(np.arange(len(matrices)), starts.shape[1])
        self.labels = starts.reshape(len(self.owner), -1).copy()
        members = spread(self.labels).transpose(0, 2, 1)
        self.links = (matrices[:, None] @ members.reshape(*starts.shape, -1)).reshape(members.shape)
        self.degree = self.links.sum(2)
        self.size, self.within = members.sum(1), (self.links * members).sum(1)
        self.total = (self.degree[..., None] * members).sum(1)

    def improve(self, runs: Ints, window: slice) -> Bools:
        """Make each run's best move among the window's instances, and return which runs had one."""
        gains = self._weigh_moves(runs, window)
        flat = gains.reshape(len(runs), -1)
        has_move = flat.max(1) > _GAIN
        instance, target = np.divmod(flat.argmax(1)[has_move], gains.shape[2])
        if has_move.any():
            self._move(runs[has_move], instance + window.start, target)
        return np.asarray(has_move)

    def _weigh_moves(self, runs: Ints, window: slice) -> Floats:
        """Return the gain by run, instance and new cluster. An instance's similarity to itself is 1."""
        share, combine = self.criterion.share, self.criterion.combine
        size, within, total = self.size[runs], self.within[runs], self.total[runs]
        links, degree, home = self.links[runs, window], self.degree[runs, window], self.labels[runs, window]
        rows, columns = np.arange(len(runs))[:, None], np.arange(home.shape[1])
        shares = share(size, within, total)
        sums = shares.sum(-1, keepdims=True)
        can_leave = (home >= 0) & (size[rows, home] > 1)
        inside = within[rows, home] - 2 * links[rows, columns, home] + 1
        left = share(size[rows, home] - 1, inside, total[rows, home] - degree) - shares[:, rows, home]
        joined = share(size[:, None] + 1, within[:, None] + 2 * links + 1, total[:, None] + degree[..., None])
        gains = combine((sums + left)[..., None] + joined - shares[:, :, None]) - combine(sums)[..., None]
        gains[rows, columns, home] = 0
        return np.where(can_leave[..., None] & (size[:, None] > 0), gains, 0)

    def _move(self, runs: Ints, instance: Ints, target: Ints) -> None:
        row = self.matrices[self.owner[runs], instance]
        for cluster, sign in ((self.labels[runs, instance], -1), (target, 1)):
            self.size[runs, cluster] += sign
            self.within[runs, cluster] += 2 * sign * self.links[runs, instance, cluster] + 1
            self.total[runs, cluster] += sign * self.degree[runs, instance]
            self.links[runs, :, cluster] += sign * row
        self.labels[runs, instance] = target
