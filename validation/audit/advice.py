"""Says what to do next: go on, audit, or stop."""

from dataclasses import dataclass
from enum import StrEnum

from linking.arrays import Bools
from validation.audit.estimates import Estimates
from validation.audit.sampling import Frame
from validation.discovery import has_dried_up
from validation.pool import Judgments

TOLERATED = 0.1
"""The share of the pool's classes that may stay unfound."""


class Advice(StrEnum):
    KEEP_GOING = "keep going"
    START_AUDIT = "start an audit"
    REPLACE_AUDIT = "replace the audit"
    FINISH_AUDIT = "finish the audit"
    EXTEND_AUDIT = "extend the audit"
    STOP = "stop"
    DONE = "done"


@dataclass(frozen=True)
class Standing:
    """Counts of responses, but `found` counts classes. Of an audit's `sample`, `waiting` still want a verdict."""

    total: int
    judged: int
    found: int
    has_slowed: bool
    sample: int = 0
    waiting: int = 0
    uncovered: int = 0


def take_stock(judgments: Judgments, discoveries: Bools, frame: Frame | None, size: int) -> Standing:
    total = len(judgments.judged)
    counts = total, len(discoveries), int(discoveries.sum()), has_dried_up(discoveries, total)
    if frame is None:
        return Standing(*counts)
    waiting = ~judgments.judged[frame.responses[:size]]
    return Standing(*counts, len(waiting), int(waiting.sum()), frame.count_uncovered(judgments))


def advise(standing: Standing, estimates: Estimates | None, *, is_stopped: bool) -> Advice:
    """Advise stopping only if even the top of the interval is tolerable. `is_stopped` describes the audit."""
    if standing.judged == standing.total:
        return Advice.DONE
    if standing.uncovered:
        return Advice.REPLACE_AUDIT
    if standing.waiting and not is_stopped:
        return Advice.FINISH_AUDIT
    if estimates is None:
        return Advice.START_AUDIT if standing.has_slowed else Advice.KEEP_GOING
    tolerated = standing.found * TOLERATED / (1 - TOLERATED)
    if estimates.unfound.high <= tolerated:
        return Advice.STOP
    return Advice.EXTEND_AUDIT if estimates.unfound.value <= tolerated else Advice.KEEP_GOING
