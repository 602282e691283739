"""What a person may see of their own rating.

Live figures would move after one item, and so tell that it was a hidden check, or what a colleague had said of it.
They are therefore taken only after a whole step of further items, and kept until the next.
"""

from typing import NamedTuple

from kbpassess.evaluations.models import Membership
from kbpassess.quality.figures import rate_assessors, restore_rating
from kbpassess.quality.models import Snapshot
from kbpassess.quality.ratings import Rate

STEP = 50


class Record(NamedTuple):
    """The three rates cover the first `rated` items, and next change when `judged` reaches `next_at`."""

    judged: int
    pace: float | None
    rated: int = 0
    next_at: int = STEP
    accuracy: Rate | None = None
    with_colleagues: Rate | None = None
    with_rulings: Rate | None = None


def read_record(member: Membership) -> Record:
    live = next(rating for rating in rate_assessors(member.evaluation) if rating.user == member.user_id)
    snapshot = Snapshot.objects.filter(member=member).first()
    shown = restore_rating(snapshot.rating) if snapshot else None
    if live.judged >= (shown.judged if shown else 0) + STEP:
        shown = live
        with member.evaluation.lock():
            Snapshot.objects.update_or_create(member=member, defaults={"rating": live})
    if shown is None:
        return Record(live.judged, live.pace)
    rates = (shown.accuracy, shown.with_colleagues, shown.with_rulings)
    return Record(live.judged, live.pace, shown.judged, shown.judged + STEP, *rates)
