"""How many verdicts remain, and how long they will take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from validation.audit.advice import TOLERATED, Advice, Standing

_SECONDS_AN_HOUR = 3600
_RECENT = 0.2
"""The latest share of the discovery curve, which gives the present rate."""


class Effort(NamedTuple):
    """`hours` are one person's, and unknown until the team has a pace."""

    verdicts: int
    hours: float | None


def convert_to_effort(verdicts: int, pace: float | None) -> Effort:
    return Effort(verdicts, None if pace is None else verdicts * pace / _SECONDS_AN_HOUR)


def count_until_stop(advice: Advice, standing: Standing, unfound: float, curve: Sequence[Sequence[int]]) -> int | None:
    """Return the verdicts until few enough classes are unfound, or None if the curve is too flat to tell.

    It carries the present rate of discovery forward. That rate falls as a rule, so the figure is on the low side.
    """
    if advice in (Advice.STOP, Advice.DONE):
        return 0
    wanted = unfound - TOLERATED * (standing.found + unfound)
    if wanted <= 0:  # Only the audit's own verdicts are needed, to narrow its interval.
        return standing.waiting or None
    (then, found_then), (now, found_now) = curve[int((1 - _RECENT) * (len(curve) - 1))], curve[-1]
    if found_now == found_then:
        return None
    needed = math.ceil(wanted * (now - then) / (found_now - found_then))
    return min(max(needed, standing.waiting), standing.total - standing.judged)
