"""Asking for, cancelling and retrying jobs."""

from django.db import transaction
from django.utils import timezone

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.dispatcher import wake_dispatcher
from kbpassess.jobs.kinds import KINDS
from kbpassess.jobs.models import Job


def request_job(evaluation: Evaluation, kind: str, **arguments: int) -> Job:
    """Queue a job. One that is already waiting serves instead, so a burst of verdicts trains once."""
    waiting = evaluation.jobs.filter(state=Job.State.QUEUED, kind=kind, arguments=arguments).order_by("pk").first()
    if waiting:
        return waiting
    job = evaluation.jobs.create(kind=kind, lane=KINDS[kind].lane, arguments=arguments)
    transaction.on_commit(wake_dispatcher)
    return job


def cancel_job(job: Job) -> None:
    """Cancel a waiting job at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def retry_job(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED]).update(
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
