"""Estimates the unfound classes and every run's scores, by scoring many keys that the audit finds plausible.

Each key keeps the verdicts made and imagines the rest. Scoring whole keys, where a survey would weigh up each sampled
response, counts a class once however many responses share it. The truth is the key restricted to pooled responses.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linking.arrays import Floats, Ints
from validation.audit.calibration import Chances, draw_chances
from validation.audit.classing import Classing
from validation.audit.relatives import Relatives
from validation.audit.sampling import Frame
from validation.audit.tally import Tally
from validation.discovery import number_classes
from validation.pool import Judgments, Pool

FEWEST_VERDICTS = 50
_DRAWS = 300
_TAIL = 0.025
"""A 90% interval spans the middle 95% of the keys. The margin is for what the model of the keys gets wrong."""
_TINY = 1e-12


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
    random = np.random.default_rng(seed).spawn(1)[0]  # Apart from the numbers that drew the sample.
    sampled = np.isin(np.arange(len(pool)), frame.responses[:reached])
    relatives, tally = Relatives(pool), Tally(pool)
    family = relatives.leader[pool.answer]
    classing = Classing(pool, relatives, judgments, sampled, draws=_DRAWS, random=random)
    chances = draw_chances(pool, family, judgments, frame, reached, draws=_DRAWS, random=random)
    unfound, scores = [], []
    for draw in range(_DRAWS):
        right = np.concatenate([np.flatnonzero(judgments.right), _imagine_right(pool, family, chances, draw, random)])
        classes, known = classing.imagine(right, draw)
        unfound.append(classes.max(initial=-1) + 1 - classing.found)
        scores.append(tally.score(right, classes, known))
    return _summarise(pool, np.array(unfound), np.array(scores))


def score_exactly(pool: Pool, judgments: Judgments) -> Estimates:
    """Return the scores of a pool that is judged in full."""
    right = np.flatnonzero(judgments.right)
    scores = Tally(pool).score(right, number_classes(pool, judgments)[right], judgments.known[right])
    return _summarise(pool, np.zeros(1), scores[None])


def _imagine_right(pool: Pool, family: Ints, chances: Chances, draw: int, random: np.random.Generator) -> Ints:
    """Pick the unjudged responses that are right in one key. Relatives stand or fall together.

    A response is right only if its family is true, and then its answer. The members of a true group have their chances
    beside a right relative, and the group is true just often enough to leave their expected number unchanged.
    """
    responses, chance = chances.responses, chances.alone[draw].astype(float)
    alive = np.arange(len(responses))
    for groups, beside in [(family, chances.with_family[draw]), (pool.answer, chances.with_answer[draw])]:
        group = groups[responses[alive]]
        raised = np.maximum(beside[alive], chance)
        truth = np.bincount(group, chance) / (np.bincount(group, raised) + _TINY)
        is_true = (random.random(len(truth)) < truth)[group]
        alive, chance = alive[is_true], raised[is_true]
    right: Ints = responses[alive[random.random(len(alive)) < chance]]
    return right


def _summarise(pool: Pool, unfound: Floats, scores: Floats) -> Estimates:
    runs = [RunEstimate(name, *map(_bound, scores[:, :, run].T)) for run, name in enumerate(pool.runs)]
    return Estimates(_bound(unfound), runs)


def _bound(draws: Floats) -> Interval:
    return Interval(*np.quantile(draws, [_TAIL, 0.5, 1 - _TAIL], method="weibull").tolist())
