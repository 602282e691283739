"""Deleting an evaluation, which only hides it until `purging.py` comes for it, and undoing that."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import UNDO_PERIOD, Evaluation, Role
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import cancel_job, retry_job


def delete_evaluation(evaluation: Evaluation, *, typed_name: str) -> None:
    if typed_name.strip() != evaluation.name:
        raise Refusal(f"Nothing was deleted. To confirm, type the name exactly: {evaluation.name}")
    with evaluation.lock():
        evaluation.deleted_at = timezone.now()
        evaluation.save(update_fields=["deleted_at"])
        for job in evaluation.jobs.filter(state__in=Job.UNFINISHED):
            cancel_job(job)


def select_deleted(user: User) -> QuerySet[Evaluation]:
    """Return those that the user can still bring back, the last deleted first."""
    kept = Evaluation.objects.filter(deleted_at__gt=timezone.now() - UNDO_PERIOD)
    return kept.filter(members__user=user, members__role=Role.ADMIN).order_by("-deleted_at", "pk")


def undo_deletion(user: User, *, name: str) -> Evaluation:
    """Show the evaluation again, and take up the jobs that its deletion stopped."""
    evaluation = get_object_or_404(select_deleted(user), name=name)
    with evaluation.lock():
        evaluation.jobs.filter(state=Job.State.RUNNING).update(cancel_requested=False)
        for job in evaluation.jobs.filter(state=Job.State.CANCELLED, finished_at__gte=evaluation.deleted_at):
            retry_job(job)
        evaluation.deleted_at = None
        evaluation.save(update_fields=["deleted_at"])
    return evaluation
