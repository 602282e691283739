"""Gathers the dashboard from what the surveying and estimating jobs stored."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils import timezone

from kbpassess.audits.progress import describe_progress
from kbpassess.dashboard.models import Survey
from kbpassess.dashboard.records import Coverage, Figures, restore_figures
from kbpassess.dashboard.work_left import Effort, convert_to_effort, count_until_stop
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job

_SHELF_LIFE = timedelta(minutes=1)
"""The stamp misses some causes of change, such as a new ranking or role, so even a matching survey is renewed."""

_REST = timedelta(seconds=15)


class Dashboard(NamedTuple):
    """`to_finish` covers every item. `to_stop` is the least that the audit's estimate calls for, where there is one."""

    taken_at: datetime
    figures: Figures
    to_finish: Effort
    to_stop: Effort | None


def read_stamp(evaluation: Evaluation) -> list[int]:
    latest = evaluation.actions.aggregate(latest=Max("pk", default=0))["latest"]
    return [latest, evaluation.pool_version, evaluation.double_share]


def refresh_survey(evaluation: Evaluation, *, is_polling: bool = False) -> Job | None:
    """Ask for a survey if one is due, and return the latest job. Polling lets the worker rest between two."""
    job = evaluation.jobs.filter(kind="survey").order_by("pk").last()
    if job and (job.is_unfinished or (is_polling and job.state in Job.STOPPED)):
        return job
    if last := Survey.objects.filter(evaluation=evaluation).values_list("stamp", "taken_at").first():
        stamp, age = last[0], timezone.now() - last[1]
        if (is_polling and age < _REST) or (age < _SHELF_LIFE and stamp == read_stamp(evaluation)):
            return job
    return request_job(evaluation, "survey")


def load_audit(evaluation: Evaluation) -> dict[str, Any]:
    """Return what the progress page shows. Linking has no audits."""
    return {} if evaluation.is_linking else describe_progress(evaluation)


def load_dashboard(evaluation: Evaluation, audit: dict[str, Any]) -> Dashboard | None:
    survey = Survey.objects.defer("coverage").filter(evaluation=evaluation).first()
    if survey is None:
        return None
    figures, needed = restore_figures(survey.figures), None
    if "unfound" in audit:
        needed = count_until_stop(audit["advice"], audit["standing"], audit["unfound"].value, audit["outlook"].curve)
    to_finish = convert_to_effort(figures.total - figures.done + figures.seconds_owed, figures.pace)
    to_stop = None if needed is None else convert_to_effort(needed, figures.pace)
    return Dashboard(survey.taken_at, figures, to_finish, to_stop)


def load_coverage(evaluation: Evaluation) -> dict[str, list[Coverage]]:
    stored = Survey.objects.filter(evaluation=evaluation).values_list("coverage", flat=True).first() or []
    return {division: [Coverage._make(row) for row in rows] for division, rows in stored}
