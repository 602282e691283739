from django.db import models

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation
from kbpassess.work.models import Task
from validation.strategies.catalogue import DEFAULT, STRATEGIES, Aim


class Training(models.Model):
    """An admin's request to learn from earlier evaluations and, once its job has run, the result."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="trainings")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    sources = models.ManyToManyField(Evaluation, related_name="+")
    weights = models.JSONField(null=True, help_text="For each of the trainers, by its name.")
    verdicts = models.PositiveIntegerField(default=0, help_text="How many it learnt from.")
    created_at = models.DateTimeField(auto_now_add=True)


class Policy(models.Model):
    """How an evaluation's queue is ordered. One without a row has the defaults."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="+")
    strategy = models.CharField(max_length=40, default=DEFAULT)
    aim = models.CharField(max_length=20, default=Aim.AUTOMATIC.value)
    training = models.ForeignKey(Training, models.SET_NULL, null=True, help_text="Null for the shipped weights.")


class Ranking(models.Model):
    """One version of the validator: what it was fitted on, and what it made of that."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="rankings", db_index=False)
    version = models.PositiveIntegerField()
    strategy = models.CharField(max_length=40)
    method = models.TextField()
    judged = models.PositiveIntegerField()
    is_whole = models.BooleanField(help_text="Whether it was stored for the whole pool, or for the head of the queue.")
    has_seen_pool = models.BooleanField(help_text="Whether its weights were trained on this very pool.")
    features = models.JSONField(help_text="Name and weight, strongest first.")
    calibration = models.JSONField(help_text="The rows of `diagnostics.measure_calibration`.")
    quality = models.JSONField(help_text="The rows of `diagnostics.estimate_quality`.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "version"], name="one_ranking_a_version")]

    @property
    def label(self) -> str:
        return STRATEGIES[self.strategy].label

    @property
    def gives_chances(self) -> bool:
        """Whether its confidence is a probability. A strategy without a model gives only a score to sort by."""
        return bool(STRATEGIES[self.strategy].model)


class Proposal(models.Model):
    """The model's latest opinion of a task. People's decisions are kept apart, so a refit cannot touch them."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="proposal")
    version = models.PositiveIntegerField(help_text="Of the ranking that made it, whose row may have been pruned.")
    confidence = models.FloatField()
    reason = models.TextField()
    forecast = models.FloatField(null=True, help_text="The last confidence that was formed without its verdict.")
    subject = models.CharField(max_length=200, help_text="Equal for tasks about one thing, such as one entity.")
    priority = models.FloatField(null=True, help_text="What it is worth, or null if it must be served in its turn.")
