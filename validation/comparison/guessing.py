"""The model's own guess at a finished key. Nothing checks it, so unlike an audit's estimate it has no interval."""

from collections.abc import Iterator

import numpy as np

from linking.arrays import Floats
from validation.audit.relatives import Relatives
from validation.pool import Judgments, Pool
from validation.records import KeyRow, Verdict

DRAWS = 5


def imagine_rows(pool: Pool, judgments: Judgments, chances: Floats, *, seed: int) -> Iterator[list[KeyRow]]:
    """Yield `DRAWS` sets of right rows for unjudged responses, each response about as often as its chance says.

    Relatives stand or fall together and share a class: that of a right one among them, or else a new one.
    """
    family = Relatives(pool).leader[pool.answer]
    size = int(family.max()) + 1
    eclass, known = judgments.eclass.max() + 1 + np.arange(size), np.zeros(size, dtype=bool)
    found = np.flatnonzero(judgments.right & (judgments.eclass > 0))
    eclass[family[found]], known[family[found]] = judgments.eclass[found], judgments.known[found]
    start = np.random.default_rng(seed).random(size)
    for draw in range(DRAWS):
        bar = (start + draw / DRAWS) % 1  # Evenly spaced, so that a few draws do the work of many.
        right = np.flatnonzero(~judgments.judged & (chances > bar[family]))
        yield [
            KeyRow(pool.responses[index], Verdict.REDUNDANT if known[group] else Verdict.CORRECT, int(eclass[group]))
            for index, group in zip(right.tolist(), family[right].tolist(), strict=True)
        ]
