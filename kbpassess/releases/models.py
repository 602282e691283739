from django.core.validators import RegexValidator
from django.db import models

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation

MANIFEST = "SHA256SUMS"
"""The file that lists the checksum of each other file, as `sha256sum` writes and checks it."""


class Release(models.Model):
    """The key at one moment. Added, never changed."""

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="releases", db_index=False)
    name = models.CharField(
        max_length=60,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z", "Use letters, digits, dots, hyphens and underscores.")
        ],
    )
    note = models.CharField(max_length=300, blank=True)
    author = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)
    checksum = models.CharField(max_length=64, help_text="The SHA-256 of the file SHA256SUMS.")
    rows = models.PositiveIntegerField()
    disagreements = models.PositiveIntegerField(help_text="How many were open.")
    cautions = models.JSONField(help_text="What else anyone who takes it should know, as sentences.")
    entries = models.BinaryField(help_text="Packed by `entries.py`, for comparing.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "name"], name="one_release_a_name")]


class ReleaseFile(models.Model):
    """The bytes themselves, so that no later change to the data or to the writers can alter a download."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="files", db_index=False)
    name = models.CharField(max_length=40)
    size = models.PositiveBigIntegerField()
    checksum = models.CharField(max_length=64)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "name"], name="one_released_file_a_name")]
