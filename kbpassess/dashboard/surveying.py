"""The job that works out the dashboard's figures."""

from collections.abc import Sequence
from statistics import fmean

from django.utils import timezone

from kbpassess.dashboard.activity import measure_throughput, trace_corrections
from kbpassess.dashboard.coverage import measure_coverage
from kbpassess.dashboard.models import Survey
from kbpassess.dashboard.reading import read_stamp
from kbpassess.dashboard.records import Agreement, Figures
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.links.models import Mention
from kbpassess.pool.models import Response
from kbpassess.quality.cases import count_open
from kbpassess.quality.figures import read_figures, update_figures
from kbpassess.quality.ratings import Rating
from kbpassess.team.checks import describe_plan
from kbpassess.work.opinions import load_opinions


def take_survey(evaluation: Evaluation, progress: Progress) -> None:
    stamp, taken_at = read_stamp(evaluation), timezone.now()
    if (quality := read_figures(evaluation, refresh=False)).is_stale:
        update_figures(evaluation, progress)
        quality = read_figures(evaluation, refresh=False)
    progress(0.5, "Counting the verdicts")
    kind = Mention.KIND if evaluation.is_linking else Response.KIND
    items = evaluation.tasks.filter(kind=kind, active=True)
    opinions, overall = load_opinions(evaluation, kind), quality.agreement.overall
    figures = Figures(
        total=items.count(),
        done=items.filter(verdict__gt="").count(),
        seconds_owed=describe_plan(evaluation).awaiting_second,
        open_cases=count_open(evaluation),
        pace=_average_pace(quality.ratings),
        agreement=Agreement(overall.items, overall.kappa, overall.alpha),
        assessors=sorted((r for r in quality.ratings if r.judged), key=lambda r: (not r.is_singled_out, r.name)),
        throughput=measure_throughput([opinion.at for opinion in opinions]),
        corrections=trace_corrections(evaluation, opinions) if evaluation.is_linking else [],
    )
    coverage = list(measure_coverage(evaluation).items())  # PostgreSQL would reorder an object's keys.
    found = {"stamp": stamp, "taken_at": taken_at, "figures": figures, "coverage": coverage}
    with evaluation.lock():
        Survey.objects.update_or_create(evaluation=evaluation, defaults=found)


def _average_pace(ratings: Sequence[Rating]) -> float | None:
    """Each person counts as much as they have judged."""
    timed = [(rating.pace, rating.judged) for rating in ratings if rating.pace is not None]
    return fmean([pace for pace, _ in timed], [judged for _, judged in timed]) if timed else None
