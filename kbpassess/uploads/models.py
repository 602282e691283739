from django.db import models

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job


class Upload(models.Model):
    """Files given to an evaluation in one go. They are taken whole or not at all."""

    class State(models.TextChoices):
        WAITING = "waiting"
        PREVIEW = "preview"
        DISCARDED = "discarded"
        IMPORTED = "imported"
        REJECTED = "rejected"

    class Preview(models.TextChoices):
        """When run tables wait for an admin to confirm their columns."""

        ALWAYS = "always"
        IN_DOUBT = "in doubt"
        NEVER = "never"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.PROTECT, null=True)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="upload")
    label = models.TextField()
    path = models.TextField(help_text="Relative to the home folder, or absolute for a command's own files.")
    without_key = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    changes = models.JSONField(default=list, help_text="What it changed, in sentences.")
    problems = models.JSONField(default=list)
    preview = models.CharField(max_length=10, choices=Preview, default=Preview.NEVER)
    tables = models.JSONField(default=list, help_text="The start of its run tables, one for each distinct header.")
    mapping = models.JSONField(default=dict, help_text="What an admin said that each column holds, by table id.")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def can_be_mapped(self) -> bool:
        """A wrong mapping may be why it was rejected."""
        is_stopped = self.state in (self.State.PREVIEW, self.State.REJECTED)
        return is_stopped and bool(self.tables) and self.preview != self.Preview.NEVER

    @property
    def error_count(self) -> int:
        return sum(problem["severity"] == "error" for problem in self.problems)

    @property
    def has_warnings(self) -> bool:
        return any(problem["severity"] == "warning" for problem in self.problems)
