"""Counts the equivalence classes that verdicts have found."""

import numpy as np

from linking.arrays import Bools, Ints
from validation.pool import Judgments, Pool

_WINDOW_SHARE, _SHORTEST_WINDOW = 0.03, 100
_DRY = 0.01


def number_classes(pool: Pool, judgments: Judgments) -> Ints:
    """Return a number for each right response's class, distinct across kits, and -1 for every other response.

    A right response without a class has one to itself, as in the official scorers.
    """
    right = np.flatnonzero(judgments.right)
    eclass = np.where(judgments.eclass[right] > 0, judgments.eclass[right], -1 - right)
    numbers = np.full(len(pool), -1)
    numbers[right] = np.unique(np.column_stack([pool.kit[right], eclass]), axis=0, return_inverse=True)[1]
    return numbers


def mark_discoveries(pool: Pool, judgments: Judgments) -> Bools:
    """Tell for each verdict, oldest first, whether it found a new class."""
    return mark_first_members(number_classes(pool, judgments)[judgments.sequence])


def mark_first_members(class_of: Ints) -> Bools:
    classes, first = np.unique(class_of, return_index=True)
    found = np.zeros(len(class_of), dtype=bool)
    found[first[classes >= 0]] = True
    return found


def measure_effort(discoveries: Bools, classes: int, share: float) -> int | None:
    """Return the judgments made until `share` of `classes` were found, or None if they never were."""
    wanted = int(np.ceil(round(share * classes, 9)))
    found_at = np.flatnonzero(discoveries)
    return 0 if not wanted else int(found_at[wanted - 1]) + 1 if wanted <= len(found_at) else None


def has_dried_up(discoveries: Bools, pool_size: int) -> bool:
    """Tell whether the latest 3% of the pool gave at most one new class in a hundred, after some had been found."""
    window = max(_SHORTEST_WINDOW, round(_WINDOW_SHARE * pool_size))
    return bool(discoveries[:-window].any() and discoveries[-window:].mean() <= _DRY)
