from django.db import models

from kbpassess.evaluations.models import Evaluation


class Survey(models.Model):
    """What the latest surveying job found. It reads every decision, which is too slow for a page."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="survey")
    stamp = models.JSONField(help_text="What `read_stamp` gave when the job began.")
    figures = models.JSONField(help_text="A `records.Figures`.")
    coverage = models.JSONField(help_text="The whole of each table of coverage.")
    taken_at = models.DateTimeField()
