"""Estimates the unfound classes and every run's scores, by scoring many keys that the audit finds plausible.

Each key keeps the verdicts made and imagines the rest. Scoring whole keys, where a survey would weigh up each sampled
response, counts a class once however many responses share it. The truth is the key restricted to pooled responses.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from validation.audit.calibration import draw_chances
from validation.audit.classing import Classing
from validation.audit.sampling import Frame
from validation.audit.tally import Tally
from validation.discovery import number_classes
from validation.pool import Floats, Ints, Judgments, Pool

LEVEL = 0.9
FEWEST_VERDICTS = 50
_DRAWS = 200
_TOGETHER = (0.3, 1.0)
"""How often a citation shares its answer's luck. A sample seldom holds two of one answer, so each key picks a rate."""


class Interval(NamedTuple):
    low: float
    value: float
    high: float


class RunEstimate(NamedTuple):
    name: str
    precision: Interval
    recall: Interval
    f1: Interval


@dataclass(frozen=True)
class Estimates:
    """`unfound` counts the pool's right classes that no verdict has found. `runs` are in the pool's order."""

    unfound: Interval
    runs: list[RunEstimate]


def estimate(pool: Pool, judgments: Judgments, frame: Frame, size: int, *, seed: int) -> Estimates | None:
    """Estimate from a sample of `size`. Return None if too little of it is judged, or the frame misses responses."""
    if judgments.judged.all():
        return score_exactly(pool, judgments)
    reached = frame.count_reached(size, judgments)
    if reached < FEWEST_VERDICTS or frame.count_uncovered(judgments):
        return None
    random = np.random.default_rng(seed)
    sampled = np.isin(np.arange(len(pool)), frame.responses[:reached])
    classing, tally = Classing(pool, judgments, sampled, draws=_DRAWS, random=random), Tally(pool)
    chances = draw_chances(pool, judgments, frame, reached, draws=_DRAWS, random=random)
    unfound, scores = [], []
    for draw, right in enumerate(_imagine_right(pool, judgments, frame, chances, random)):
        classes, known = classing.imagine(right, draw)
        unfound.append(classes.max(initial=-1) + 1 - classing.found)
        scores.append(tally.score(right, classes, known))
    return _summarise(pool, np.array(unfound), np.array(scores))


def score_exactly(pool: Pool, judgments: Judgments) -> Estimates:
    """Return the scores of a pool that is judged in full."""
    right = np.flatnonzero(judgments.right)
    scores = Tally(pool).score(right, number_classes(pool, judgments)[right], judgments.known[right])
    return _summarise(pool, np.zeros(1), scores[None])


def _imagine_right(
    pool: Pool, judgments: Judgments, frame: Frame, chances: Floats, random: np.random.Generator
) -> Iterator[Ints]:
    """Yield all the right responses of each key. Citations of one answer tend to stand or fall together."""
    right, waiting = np.flatnonzero(judgments.right), frame.responses[~judgments.judged[frame.responses]]
    answer = pool.answer[waiting]
    for chance in chances.T:
        shared, own, choice = random.random(answer.max() + 1), *random.random((2, len(waiting)))
        luck = np.where(choice < random.uniform(*_TOGETHER), shared[answer], own)
        yield np.concatenate([right, waiting[luck < chance]])


def _summarise(pool: Pool, unfound: Floats, scores: Floats) -> Estimates:
    runs = [RunEstimate(name, *map(_bound, scores[:, :, run].T)) for run, name in enumerate(pool.runs)]
    return Estimates(_bound(unfound), runs)


def _bound(draws: Floats) -> Interval:
    tail = (1 - LEVEL) / 2
    return Interval(*np.quantile(draws, [tail, 0.5, 1 - tail], method="weibull").tolist())
