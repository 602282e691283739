from datetime import timedelta

from django.db import models
from django.utils import timezone

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.kinds import KINDS


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20)
    lane = models.CharField(max_length=10)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    step = models.TextField(blank=True)
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    attempt = models.PositiveIntegerField(default=0, help_text="Only the worker of the latest attempt may write here.")
    losses = models.PositiveSmallIntegerField(default=0, help_text="How often its worker died.")
    queued_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    @property
    def label(self) -> str:
        return KINDS[self.kind].label

    @property
    def is_part(self) -> bool:
        return KINDS[self.kind].side_by_side

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def can_retry(self) -> bool:
        return self.state in self.STOPPED

    @property
    def is_overdue(self) -> bool:
        return self.state == self.State.QUEUED and timezone.now() - self.queued_at > timedelta(seconds=20)

    @property
    def seconds(self) -> float | None:
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds() if self.started_at else None
