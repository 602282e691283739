"""Changing and reading an evaluation's runs."""

from collections import defaultdict

from django.db.models import F, QuerySet

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.pool.models import Response, Run, RunLine
from kbpassess.pool.responses import refresh_pool
from validation import records


def select_runs(evaluation: Evaluation) -> QuerySet[Run]:
    return evaluation.runs.filter(state=Run.State.CURRENT).order_by("name")


def announce_pool_change(evaluation: Evaluation, *, only: QuerySet[Run] | None = None) -> None:
    """Bring the queue and its ranking up to date, in the transaction that changed the evaluation's files.

    `only` says that nothing but these runs changed, which spares that transaction a walk over the whole pool.
    """
    refresh_pool(evaluation, only=only)
    Evaluation.objects.filter(pk=evaluation.pk).update(pool_version=F("pool_version") + 1)
    request_job(evaluation, "rank")


def revise_run(run: Run, *, team: str, withdrawn: bool) -> None:
    """Regroup, withdraw or restore a run. No judgment is touched."""
    state = Run.State.WITHDRAWN if withdrawn else Run.State.CURRENT
    with run.evaluation.lock():
        if (
            Run.objects.filter(pk=run.pk, state__in=Run.LISTED)
            .exclude(team=team, state=state)
            .update(team=team, state=state)
        ):
            announce_pool_change(run.evaluation, only=Run.objects.filter(pk=run.pk))


def load_runs(evaluation: Evaluation) -> list[records.Run]:
    runs = list(select_runs(evaluation))
    stored = Response.objects.filter(evaluation=evaluation).values_list("pk", *Response.RECORD)
    responses = {row[0]: records.Response._make(row[1:]) for row in stored}
    lines = defaultdict(list)
    rows = RunLine.objects.filter(run__in=runs).order_by("pk").values_list("run", "response", "confidence", "candidate")
    for run, response, confidence, candidate in rows:
        lines[run].append(records.RunLine(responses[response], confidence, candidate))
    return [records.Run(run.name, run.team, lines[run.pk]) for run in runs]
