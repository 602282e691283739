"""Each person's amount of work, pace and accuracy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import pairwise, permutations
from statistics import median
from typing import NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.quality.agreement import Unit
from kbpassess.quality.cases import load_rulings
from kbpassess.work.opinions import Opinion, load_check_answers
from validation.agreement import Share, single_out

PAUSE_SECONDS = 180
"""A longer gap between two verdicts is a break, not work."""


class Rate(NamedTuple):
    """`low` and `high` bound its 95% Wilson interval."""

    hits: int
    total: int
    rate: float
    low: float
    high: float


class Rating(NamedTuple):
    """`judged` includes hidden checks, `pace` is in seconds an item, and `accuracy` is on the hidden checks."""

    user: int
    name: str
    judged: int
    pace: float | None
    is_singled_out: bool
    accuracy: Rate | None
    with_colleagues: Rate | None
    with_rulings: Rate | None


def rate_people(
    evaluation: Evaluation, opinions: Sequence[Opinion], units: Sequence[Unit], names: Mapping[int, str]
) -> list[Rating]:
    """Rate everyone who has judged anything."""
    answers, rulings = load_check_answers(evaluation), load_rulings(evaluation)
    checks = _count_hits((answer.user, answer.label == answer.truth) for answer in answers)
    colleagues = _count_hits((a, unit[a] == unit[b]) for unit in units for a, b in permutations(unit, 2))
    ruled = _count_hits(
        (opinion.user, opinion.label == ruling.verdict["label"])
        for opinion in opinions
        if (ruling := rulings.get(opinion.task)) and ruling.by != opinion.user
    )
    times = defaultdict(list)
    for user, at in [*((o.user, o.at) for o in opinions), *((answer.user, answer.at) for answer in answers)]:
        times[user].append(at)
    careless = single_out(checks, units)
    return [
        Rating(
            user,
            names[user],
            len(moments),
            measure_pace(moments),
            user in careless,
            *(_describe(shares.get(user)) for shares in (checks, colleagues, ruled)),
        )
        for user, moments in times.items()
    ]


def measure_pace(moments: Iterable[datetime]) -> float | None:
    """Return the median seconds an item. Items that were judged in one action share its time."""
    sizes = Counter(moments)
    gaps = (((later - earlier).total_seconds(), sizes[later]) for earlier, later in pairwise(sorted(sizes)))
    seconds = [gap / size for gap, size in gaps if gap <= PAUSE_SECONDS for _ in range(size)]
    return median(seconds) if seconds else None


def _count_hits(trials: Iterable[tuple[int, bool]]) -> dict[int, Share]:
    outcomes = defaultdict(list)
    for user, is_hit in trials:
        outcomes[user].append(is_hit)
    return {user: Share.tally(hits) for user, hits in outcomes.items()}


def _describe(share: Share | None) -> Rate | None:
    return Rate(*share, share.hits / share.total, *share.interval) if share else None
