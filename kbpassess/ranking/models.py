from django.db import models

from kbpassess.evaluations.models import Evaluation
from kbpassess.work.models import Task


class Ranking(models.Model):
    """One version of the validator: what it was fitted on, and when."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="rankings")
    method = models.CharField(max_length=60)
    judged = models.PositiveIntegerField()
    is_whole = models.BooleanField(help_text="Whether it was stored for the whole pool, or for the head of the queue.")
    created_at = models.DateTimeField(auto_now_add=True)


class Proposal(models.Model):
    """The model's latest opinion of a task. People's decisions are kept apart, so a refit cannot touch them."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="proposal")
    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="proposals", db_index=False)
    confidence = models.FloatField()
