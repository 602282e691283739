from django.db import models

from kbpassess.evaluations.models import Evaluation


class Audit(models.Model):
    """A random sample of the responses that were unjudged when it was drawn. Only an evaluation's latest counts."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="audits")
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="How many of the frame's first responses are the sample.")
    frame = models.BinaryField(null=True, help_text="Packed by `frames.py`. Null until a job has drawn it.")
    is_stopped = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Outlook(models.Model):
    """What the latest estimating job found, so that pages compute nothing."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="outlook")
    audit = models.ForeignKey(Audit, models.CASCADE, null=True)
    pool_version = models.PositiveIntegerField()
    standing = models.JSONField(help_text="The fields of `validation.audit.advice.Standing`.")
    curve = models.JSONField(help_text="Pairs of verdicts made and classes found.")
    estimates = models.JSONField(null=True)
    updated_at = models.DateTimeField(auto_now=True)
