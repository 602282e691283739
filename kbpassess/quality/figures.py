"""The figures of agreement and accuracy, for any page that shows them.

They need every decision. A small evaluation's are worked out on the spot; a large one's by a job, and until that has
run the last ones are shown.
"""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils import timezone

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.links.models import Mention
from kbpassess.pool.models import Response
from kbpassess.quality.agreement import Agreement, Report, collect_units, report_agreement
from kbpassess.quality.models import Digest
from kbpassess.quality.ratings import Rate, Rating, rate_people
from kbpassess.work.models import Decision
from kbpassess.work.opinions import load_opinions

JOB = "rate-assessors"
MOST_LIVE_DECISIONS = 5000


class Figures(NamedTuple):
    """`as_of` is null until a job has first worked them out, and `is_stale` while one is bringing them up to date."""

    agreement: Report
    ratings: list[Rating]
    as_of: datetime | None
    is_stale: bool = False


def rate_assessors(evaluation: Evaluation) -> list[Rating]:
    return read_figures(evaluation).ratings


def read_figures(evaluation: Evaluation, *, refresh: bool = True) -> Figures:
    """There is a rating for every member, and for anyone who has left but whose work stands."""
    if Decision.objects.filter(action__evaluation=evaluation)[MOST_LIVE_DECISIONS:].exists():
        figures = _read_digest(evaluation, refresh=refresh)
    else:
        figures = _work_out(evaluation)
    members = evaluation.members.values_list("user", "user__username")
    idle = {user: Rating(user, name, 0, None, False, None, None, None) for user, name in members}
    ratings = idle | {rating.user: rating for rating in figures.ratings}
    return figures._replace(ratings=sorted(ratings.values(), key=lambda rating: rating.name))


def update_figures(evaluation: Evaluation, progress: Progress) -> None:
    progress(0, "Comparing the verdicts")
    moment = _mark_moment(evaluation)
    agreement, ratings, as_of, _ = _work_out(evaluation)
    fields = {"moment": moment, "agreement": agreement, "ratings": ratings, "as_of": as_of}
    with evaluation.lock():
        Digest.objects.update_or_create(evaluation=evaluation, defaults=fields)


def restore_rating(stored: list[Any]) -> Rating:
    return Rating._make(Rate._make(field) if isinstance(field, list) else field for field in stored)


def _work_out(evaluation: Evaluation) -> Figures:
    opinions = load_opinions(evaluation, Mention.KIND if evaluation.is_linking else Response.KIND)
    units = collect_units(opinions)
    names = dict(User.objects.values_list("pk", "username"))
    ratings = rate_people(evaluation, opinions, list(units.values()), names)
    return Figures(report_agreement(evaluation, units, names), ratings, timezone.now())


def _read_digest(evaluation: Evaluation, *, refresh: bool) -> Figures:
    digest = Digest.objects.filter(evaluation=evaluation).first()
    is_stale = digest is None or digest.moment != _mark_moment(evaluation)
    if is_stale and refresh and not evaluation.jobs.filter(kind=JOB, state__in=Job.UNFINISHED).exists():
        request_job(evaluation, JOB)
    if digest is None:
        return Figures(report_agreement(evaluation, {}, {}), [], None, is_stale)
    overall, groups, pairs = digest.agreement
    report = Report(Agreement._make(overall), [*map(Agreement._make, groups)], [*map(Agreement._make, pairs)])
    return Figures(report, [*map(restore_rating, digest.ratings)], digest.as_of, is_stale)


def _mark_moment(evaluation: Evaluation) -> int:
    return int(evaluation.actions.aggregate(latest=Max("pk", default=0))["latest"])
