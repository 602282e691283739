"""Asking for, cancelling and retrying jobs."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from kbpassess.compiled import compiled
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.dispatcher import wake_dispatcher
from kbpassess.jobs.kinds import KINDS
from kbpassess.jobs.models import Job

_PRECEDENCE: list[str] = [*Job.UNFINISHED, *Job.STOPPED, Job.State.DONE]


def request_job(evaluation: Evaluation, kind: str, **arguments: int) -> Job:
    """Queue a job. One that is already waiting serves instead, so a burst of verdicts trains once."""
    for waiting in _read_waiting(evaluation.pk, kind):
        if waiting.arguments == arguments:
            waiting.evaluation = evaluation
            return waiting
    job = evaluation.jobs.create(kind=kind, lane=KINDS[kind].lane, arguments=arguments)
    transaction.on_commit(wake_dispatcher)
    return job


def request_parts(evaluation: Evaluation, kind: str, parts: Iterable[dict[str, Any]]) -> None:
    """Queue a side-by-side job for each set of arguments, in place of all earlier ones of the kind."""
    evaluation.jobs.filter(kind=kind).delete()
    Job.objects.bulk_create(Job(evaluation=evaluation, kind=kind, lane=KINDS[kind].lane, arguments=a) for a in parts)
    transaction.on_commit(wake_dispatcher)


def select_listed_jobs(evaluation: Evaluation) -> QuerySet[Job]:
    """Return the jobs, newest first. The first of several parts stands for them all."""
    is_part = Q(kind__in=[name for name, kind in KINDS.items() if kind.side_by_side])
    firsts = evaluation.jobs.filter(is_part).values("kind").annotate(first=Min("pk")).values("first")
    return evaluation.jobs.filter(~is_part | Q(pk__in=firsts)).order_by("-pk")


def merge_parts(job: Job) -> Job:
    """Make a part show the state and progress of the whole. The result is for display, not for saving."""
    if not job.is_part or not (parts := list(_select_whole(job).defer("arguments"))):
        return job
    states = [part.state for part in parts]
    done = states.count(Job.State.DONE)
    job.state = min(states, key=_PRECEDENCE.index)
    job.started_at = min((part.started_at for part in parts if part.started_at), default=None)
    if job.is_unfinished and job.started_at:
        job.state = Job.State.RUNNING
    job.finished_at = None if job.is_unfinished else max(part.finished_at or part.queued_at for part in parts)
    job.progress, job.step = done / len(parts), f"{job.label}: {done:,} of {len(parts):,} parts done"
    job.error = next((part.error for part in parts if part.error), "")
    job.cancel_requested = any(part.cancel_requested and part.is_unfinished for part in parts)
    return job


def cancel_job(job: Job) -> None:
    """Cancel a waiting job at once, and a running one when it next reports progress."""
    row = _select_whole(job)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def retry_job(job: Job) -> None:
    _select_whole(job).filter(state__in=Job.STOPPED).update(
        state=Job.State.QUEUED,
        progress=0,
        step="",
        error="",
        cancel_requested=False,
        losses=0,
        queued_at=timezone.now(),
        sent_at=None,
        started_at=None,
        finished_at=None,
    )
    transaction.on_commit(wake_dispatcher)


def _select_whole(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(Q(evaluation=job.evaluation_id, kind=job.kind) if job.is_part else Q(pk=job.pk))


@compiled
def _read_waiting(evaluation: int, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(evaluation=evaluation, state=Job.State.QUEUED, kind=kind).order_by("pk")
