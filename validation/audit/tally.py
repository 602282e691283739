"""The official scores of every run at once, as arrays, fast enough to score hundreds of imagined keys.

`validation.scoring.Scorer` defines the rules, and the tests hold this module to it.
"""

import numpy as np
from scipy import sparse

from linking.arrays import Bools, Floats, Ints
from validation.pool import Pool


class Tally:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._is_single = np.array([pool.slots[response.slot].single for response in pool.responses], dtype=bool)
        lines = pool.lines
        counts = ~self._is_single[lines.response]
        counts[np.unique(lines.run * len(pool) + pool.kit[lines.response], return_index=True)[1]] = True
        response, run = lines.response[counts], lines.run[counts]
        self._given = sparse.csr_array((np.ones(len(run)), (response, run)), shape=(len(pool), len(pool.runs)))
        self._responses = np.bincount(run, minlength=len(pool.runs))

    def score(self, right: Ints, classes: Ints, known: Bools) -> Floats:
        """Return rows of precision, recall and F1, a column to a run, if just the responses `right` are right.

        `classes` numbers their classes, distinctly across kits, and `known` marks those in the knowledge base.
        """
        if self._pool.layout.year < 2013:
            right, classes, known = right[~known], classes[~known], known[~known]
        given = self._given[right].tocoo()
        reached = np.zeros((classes.max(initial=0) + 1, len(self._responses)), dtype=bool)
        reached[classes[given.row], given.col] = True
        credit, answers = reached.sum(axis=0), self._count_answers(right, classes, known)
        totals = [self._responses, np.full(len(credit), answers), (self._responses + answers) / 2]
        return np.array([np.divide(credit, total, out=np.zeros(len(credit)), where=total > 0) for total in totals])

    def _count_answers(self, right: Ints, classes: Ints, known: Bools) -> int:
        single = self._is_single[right]
        kits = 2 * self._pool.kit[right[single]] + (known[single] if self._pool.layout.year == 2013 else 0)
        return int(np.count_nonzero(np.bincount(kits)) + np.count_nonzero(np.bincount((2 * classes + known)[~single])))
