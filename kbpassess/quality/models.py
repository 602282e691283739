from django.db import models

from kbpassess.evaluations.models import Evaluation, Membership


class Digest(models.Model):
    """A large evaluation's figures, as a job last worked them out."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="+")
    moment = models.BigIntegerField(help_text="The id of the latest action that they cover.")
    as_of = models.DateTimeField()
    agreement = models.JSONField()
    ratings = models.JSONField()


class Snapshot(models.Model):
    """A person's rating as it was last shown to them."""

    member = models.OneToOneField(Membership, models.CASCADE, primary_key=True, related_name="+")
    rating = models.JSONField()
