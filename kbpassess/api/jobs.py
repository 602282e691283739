"""Background work."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.api.conventions import Call, Described, Paged, operation, route
from kbpassess.evaluations.models import Role
from kbpassess.jobs import models, queue


class Job(serializers.ModelSerializer):
    class Meta:
        model = models.Job
        fields = ["id", "kind", "label", "state", "progress", "step", "error", "queued_at", "started_at", "finished_at"]


class JobFilters(serializers.Serializer):
    kind = serializers.CharField(required=False)
    unfinished = serializers.BooleanField(required=False, help_text="Poll with `true` until `count` is 0.")


@operation(Role.ADMIN, filters=JobFilters, reply=Paged(Job))
def list_jobs(call: Call) -> Described:
    """Newest first. The first of several parts stands for them all."""
    jobs = queue.select_listed_jobs(call.evaluation)
    if "kind" in call.filters:
        jobs = jobs.filter(kind=call.filters["kind"])
    merged = map(queue.merge_parts, jobs)
    if "unfinished" in call.filters:
        return Described([job for job in merged if job.is_unfinished == call.filters["unfinished"]], list)
    return Described(jobs, lambda page: map(queue.merge_parts, page))


@operation(Role.ADMIN, reply=Job)
def show_job(call: Call, pk: int) -> models.Job:
    return queue.merge_parts(_find(call, pk))


@operation(Role.ADMIN)
def cancel_job(call: Call, pk: int) -> None:
    queue.cancel_job(_find(call, pk))


@operation(Role.ADMIN)
def retry_job(call: Call, pk: int) -> None:
    queue.retry_job(_find(call, pk))


def _find(call: Call, pk: int) -> models.Job:
    return get_object_or_404(call.evaluation.jobs, pk=pk)


urlpatterns = [
    route("jobs/", "api-jobs", get=list_jobs),
    route("jobs/<int:pk>/", "api-job", get=show_job),
    route("jobs/<int:pk>/cancel/", "api-cancel-job", post=cancel_job),
    route("jobs/<int:pk>/retry/", "api-retry-job", post=retry_job),
]
