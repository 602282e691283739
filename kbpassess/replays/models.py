from django.db import models

from kbpassess.evaluations.models import Evaluation


class Experiment(models.Model):
    """An evaluation's latest replay or validation. The last result stays in view until the next one is whole."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="experiments", db_index=False)
    kind = models.CharField(max_length=20, help_text="The kind of job that runs it.")
    options = models.JSONField(help_text="What the next job is to do.")
    result = models.JSONField(null=True)
    files = models.JSONField(default=dict, help_text="The text of each download, by file name.")
    pool_version = models.PositiveIntegerField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "kind"], name="one_experiment_a_kind")]
