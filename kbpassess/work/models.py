from hashlib import blake2b
from typing import ClassVar

from django.db import models

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation, Membership


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


class Task(models.Model):
    """Something that people decide about. Each kind of task extends this table with its own."""

    KIND: ClassVar[str]

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="tasks", db_index=False)
    kind = models.CharField(max_length=10)
    key = models.CharField(max_length=32, help_text="A fingerprint of the content, so that nothing is added twice.")
    group = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        related_name="parts",
        help_text="Tasks of a group inform one another: they are leased one at a time, or all together.",
    )
    active = models.BooleanField(db_default=False, help_text="Whether it wants a verdict.")
    position = models.BigIntegerField(db_default=0, help_text="Its place in the queue, lowest first.")
    outcome = models.JSONField(db_default={}, help_text="What its decisions resolve to. Only `settle` writes this.")
    verdict = models.CharField(max_length=200, db_default="", help_text="The outcome's verdict, where SQL can use it.")
    sole_judge = models.BigIntegerField(null=True, help_text="The user whose opinion is its only one. From `settle`.")
    lot = models.PositiveSmallIntegerField(null=True, help_text="With `sole_judge`: judged twice if below the share.")
    assignee = models.BigIntegerField(null=True, help_text="A user's id, or 0. Null until the work is shared out.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "kind", "key"], name="one_task_a_content")]
        indexes = [
            # Without it SQLite walks the constraint's index, in the order of the hashes, which is four times slower.
            models.Index(fields=["evaluation", "kind", "id"], name="tasks_in_order"),
            models.Index(
                fields=["evaluation", "kind", "verdict", "position", "id"],
                condition=models.Q(active=True),
                name="queue",
            ),
            models.Index(
                fields=["evaluation", "kind", "verdict", "assignee", "position", "id"],
                condition=models.Q(active=True, assignee__isnull=False),
                name="shared_queue",
            ),
            models.Index(
                fields=["evaluation", "kind", "lot", "id", "sole_judge"],
                condition=models.Q(sole_judge__isnull=False),
                name="judged_once",
            ),
        ]


class Lease(models.Model):
    """A person's hold on a task, or on a whole group, which keeps it from being handed to anyone else."""

    task = models.OneToOneField(Task, models.CASCADE)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="leases")
    user = models.ForeignKey(User, models.CASCADE)
    expires_at = models.DateTimeField()


class Assignment(models.Model):
    """A query, or in linking a document, that is one person's to judge."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="assignments", db_index=False)
    unit = models.TextField()
    member = models.ForeignKey(Membership, models.CASCADE, related_name="assignments")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "unit"], name="one_person_a_unit")]


class Check(models.Model):
    """Marks a task with a known verdict as one to test people on."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="hidden_check")
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="hidden_checks")


class Blind(models.Model):
    """A task that already had a verdict when it was dealt to this person: for a second opinion, or as a check."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="blinds")
    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    is_check = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "task"], name="one_blind_a_person")]
        indexes = [models.Index(fields=["user", "is_check", "task"], name="blinds_by_purpose")]


class Authority(models.IntegerChoices):
    IMPORT = 0
    ASSESSOR = 1
    ADMIN = 2


class Action(models.Model):
    """One thing that a person did. Its decisions are made, and undone, together."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="actions", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    authority = models.PositiveSmallIntegerField(choices=Authority)
    request_id = models.UUIDField(help_text="Chosen by the client, so that sending twice does no harm.")
    kind = models.CharField(max_length=30)
    arguments = models.JSONField(default=dict)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "request_id"], name="one_action_a_request")]
        indexes = [
            models.Index(fields=["evaluation", "id"], name="actions_in_order"),
            models.Index(fields=["evaluation", "kind"], name="actions_of_a_kind"),
            models.Index(fields=["user", "evaluation", "id"], name="actions_of_a_person"),
        ]


class Decision(models.Model):
    """A value given to one aspect of a task, such as its verdict or its class. Appended, never edited."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="decisions")
    task = models.ForeignKey(Task, models.CASCADE, related_name="decisions")
    aspect = models.CharField(max_length=30)
    value = models.JSONField(null=True, help_text="Null clears the aspect.")
