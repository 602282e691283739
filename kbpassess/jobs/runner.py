"""Runs one job, in a worker or in a command's own process."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import Error, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from structlog.contextvars import bound_contextvars

from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.dispatcher import recover_lost_jobs, wake_dispatcher
from kbpassess.jobs.kinds import KINDS
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import cancel_job
from kbpassess.outages import find_outage

logger = logging.getLogger(__name__)

Progress = Callable[[float, str], None]
"""Takes the share done and what is being done. In a job it raises if the job should stop."""

T = TypeVar("T")

HEARTBEAT_SECONDS = 2
REPORT_SECONDS = 0.3


class _Stopped(Exception):  # noqa: N818
    """The job was cancelled, or handed to another worker."""


def run_job(job_id: int, *, watch: Progress | None = None, outlast: bool = False) -> bool:
    """Run the job if it is waiting and its turn has come; return whether it ran.

    With `outlast`, as in a worker, a full disk or an absent database only puts the job off. In a command it fails.
    """
    job = _write(lambda: _claim(job_id), outlast=outlast)
    if job is None:
        return False
    with bound_contextvars(job=job.pk, kind=job.kind, evaluation=job.evaluation.name, attempt=job.attempt):
        _run(job, watch, outlast=outlast)
    return True


def _run(job: Job, watch: Progress | None, *, outlast: bool) -> None:
    started = time.monotonic()
    ours = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)
    result: dict[str, object] = {"state": Job.State.DONE, "progress": 1, "step": ""}
    try:
        with _beating(ours):
            import_string(KINDS[job.kind].function)(job.evaluation, _make_reporter(ours, watch), **job.arguments)
    except _Stopped:
        result = {"state": Job.State.CANCELLED}
    except KeyboardInterrupt:
        result = {"state": Job.State.CANCELLED}
        raise
    except Refusal as refusal:
        result = {"state": Job.State.FAILED, "error": str(refusal)}
    except Exception as error:
        result = _describe_failure(job, error, outlast=outlast)
    finally:
        _write(lambda: _finish(job, ours, result), outlast=outlast)
    logger.info("Job ended", extra={"state": result["state"], "ms": round(1000 * (time.monotonic() - started))})


def run_jobs_here(evaluation: Evaluation, *, watch: Progress | None = None) -> None:
    """Return once the jobs that are unfinished now have finished, running those that no worker takes."""
    for pk in list(evaluation.jobs.filter(state__in=Job.UNFINISHED).order_by("pk").values_list("pk", flat=True)):
        while not run_job(pk, watch=watch) and Job.objects.filter(pk=pk, state__in=Job.UNFINISHED).exists():
            time.sleep(0.2)
            recover_lost_jobs()


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    """Return a callback for the part of a job that takes it from `start` to `end`."""
    return lambda share, step: progress(start + share * (end - start), step)


def _write(write: Callable[[], T], *, outlast: bool) -> T:
    """With `outlast`, keep trying for as long as an outage lasts."""
    while True:
        try:
            return write()
        except Error as error:
            if not (outlast and find_outage(error)):
                raise
        connection.close()
        time.sleep(HEARTBEAT_SECONDS)


def _describe_failure(job: Job, error: Exception, *, outlast: bool) -> dict[str, object]:
    outage = find_outage(error)
    if outage is None:
        logger.error("Job %s failed", job.pk, exc_info=error)
        return {"state": Job.State.FAILED, "error": f"{type(error).__name__}: {error}"}
    if not outlast:
        return {"state": Job.State.FAILED, "error": outage.message}
    logger.warning("Job %s is put off. %s (%s)", job.pk, outage.message, error)
    return {"state": Job.State.QUEUED, "progress": 0, "step": f"{outage.message} This job will be tried again"}


def _claim(job_id: int) -> Job | None:
    job = Job.objects.select_related("evaluation").filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None:
        return None
    if job.evaluation.deleted_at:  # A job that was running at the deletion asked for this one.
        cancel_job(job)
        return None
    with job.evaluation.lock():
        ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, pk__lt=job.pk)
        if _select_rivals(job).filter(ahead).exists():
            return None
        now = timezone.now()
        claimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, step="", started_at=now, heartbeat_at=now
        )
        return Job.objects.select_related("evaluation").get(pk=job.pk) if claimed else None


def _select_rivals(job: Job) -> QuerySet[Job]:
    """Return the jobs that this one takes turns with."""
    lane = job.evaluation.jobs.filter(lane=job.lane)
    return lane.exclude(kind=job.kind) if job.is_part else lane


def _finish(job: Job, ours: QuerySet[Job], result: dict[str, object]) -> None:
    with job.evaluation.lock():
        if result["state"] == Job.State.QUEUED:
            ours.update(sent_at=timezone.now(), **result)  # Counting as just sent, it rests before the next try.
            return
        ours.update(finished_at=timezone.now(), **result)
        lane = _select_rivals(job)
        # Messages for the jobs behind this one were dropped if they came while it ran.
        lane.filter(state=Job.State.QUEUED).update(sent_at=None)
        if not job.arguments:  # Routine jobs run thousands of times; the latest stands for them all.
            lane.filter(kind=job.kind, pk__lt=job.pk).exclude(state__in=Job.UNFINISHED).delete()
    wake_dispatcher()


def _make_reporter(ours: QuerySet[Job], watch: Progress | None) -> Progress:
    reported_at = 0.0

    def report(share: float, step: str) -> None:
        nonlocal reported_at
        if watch:
            watch(share, step)
        if time.monotonic() - reported_at >= REPORT_SECONDS:
            reported_at = time.monotonic()
            if not ours.filter(cancel_requested=False).update(progress=share, step=step):
                raise _Stopped

    return report


@contextmanager
def _beating(ours: QuerySet[Job]) -> Iterator[None]:
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            with suppress(Error):  # One missed beat is harmless.
                ours.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
