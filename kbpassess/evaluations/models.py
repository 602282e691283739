import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.validators import RegexValidator
from django.db import connection, models, transaction

from kbpassess.accounts.models import User
from kbpassess.bases.models import Base
from kbpassess.compiled import compiled
from validation import records, slots
from validation.layouts import DEFAULT_YEAR, LAYOUTS, Layout

UNDO_PERIOD = timedelta(days=30)
"""How long a deleted evaluation is kept."""


class TaskType(models.TextChoices):
    SLOTS = "slots", "slot filling"
    LINKS = "links", "entity linking"


class Sharing(models.TextChoices):
    QUEUE = "queue", "Everyone draws from one queue; assignments are ignored"
    OWN_FIRST = "own-first", "People get their own first, then anything unassigned"
    OWN_ONLY = "own-only", "People get only their own; anything unassigned waits"


def make_seed() -> int:
    return secrets.randbits(31)


class Evaluation(models.Model):
    name = models.CharField(
        max_length=60,
        unique=True,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z", "Use letters, digits, dots, hyphens and underscores.")
        ],
        help_text="Short, without spaces. It appears in addresses and commands.",
    )
    title = models.CharField(max_length=120, blank=True, help_text="What people see. Optional.")
    task = models.CharField(max_length=10, choices=TaskType, blank=True, help_text="Empty until an upload shows it.")
    base = models.ForeignKey(Base, models.PROTECT, null=True, blank=True, related_name="evaluations")
    year = models.PositiveSmallIntegerField(null=True, help_text="The TAC layout, taken from the first run or key.")
    show_confidence = models.BooleanField(
        "Show assessors the validator's confidence",
        default=False,
        help_text="It sways their verdicts, so it starts off.",
    )
    always_offer_known = models.BooleanField(
        "Offer “already in the knowledge base” on every item",
        default=False,
        help_text="For assessors who look facts up. Otherwise it is offered where known fillers were supplied.",
    )
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.QUEUE)
    assigned_through = models.BigIntegerField(default=0, help_text="The last task id to be given its assignee.")
    double_share = models.PositiveSmallIntegerField(default=0, help_text="The percentage that is judged twice.")
    check_rate = models.PositiveSmallIntegerField(default=0, help_text="The percentage of a queue that is checks.")
    has_blinds = models.BooleanField(default=False, help_text="Whether either of those was ever above 0.")
    seed = models.PositiveIntegerField(default=make_seed, help_text="Decides both. Assessors never see it.")
    pool_version = models.PositiveIntegerField(default=0, help_text="Counts changes to anything the validator reads.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="From then on it is hidden from everybody.")

    def __str__(self) -> str:
        return self.title or self.name

    @property
    def is_linking(self) -> bool:
        return self.task == TaskType.LINKS

    @property
    def kept_until(self) -> datetime | None:
        return self.deleted_at + UNDO_PERIOD if self.deleted_at else None

    @property
    def layout(self) -> Layout:
        """The year's rules. There are no responses to apply them to until the year is known."""
        return LAYOUTS[self.year or DEFAULT_YEAR]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Open a transaction that no other writer of this evaluation overlaps.

        SQLite has one writer at a time anyway. Taking the same turn on PostgreSQL gives both databases one
        behaviour, with no deadlocks, and costs little because every such transaction is short.
        """
        with transaction.atomic():
            if connection.features.has_select_for_update and not _lock_row(self.pk):
                raise Evaluation.DoesNotExist
            yield


@compiled
def _lock_row(pk: int) -> "models.QuerySet[Evaluation, int]":
    return Evaluation.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk", flat=True)


class Role(models.TextChoices):
    ASSESSOR = "assessor"
    ADMIN = "admin"


class Membership(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "user"], name="one_role_each")]

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN


class Invitation(models.Model):
    """A link that admits one person. With no evaluation, it admits the first organiser."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role, default=Role.ASSESSOR)
    label = models.CharField("Who is it for?", max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Guideline(models.Model):
    """One version of the assessors' guidelines, in Markdown. Versions are added, never changed."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "version"], name="one_guideline_a_version")]
        ordering = ["-version"]


class Slot(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="slots")
    name = models.CharField(max_length=200)
    label = models.CharField(max_length=200)
    claim = models.TextField()
    definition = models.TextField()
    single = models.BooleanField()
    filler_type = models.CharField(max_length=40)
    keywords = models.JSONField(default=list)
    asked = models.BooleanField(default=True, help_text="Whether queries ask for it without being told to.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "name"], name="one_slot_a_name")]

    def to_record(self) -> slots.Slot:
        return slots.Slot(
            self.name, self.label, self.claim, self.definition, self.single, self.filler_type, tuple(self.keywords)
        )


class Query(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="queries")
    key = models.CharField(max_length=200, help_text="The query's id in the evaluation's files.")
    name = models.TextField()
    entity_type = models.CharField(max_length=200)
    docid = models.TextField(blank=True)
    beg = models.BigIntegerField(null=True)
    end = models.BigIntegerField(null=True)
    nodeid = models.TextField(blank=True)
    ignore = models.JSONField(default=list)
    slots = models.JSONField(default=list, help_text="In Cold Start, the slot that it asks at each hop.")
    group = models.CharField(max_length=200, blank=True, help_text="LDC's query, of which this is one entry point.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "key"], name="one_query_a_key")]

    def to_record(self) -> records.Query:
        entity = (self.key, self.name, self.entity_type, self.docid, self.beg, self.end, self.nodeid)
        return records.Query(*entity, tuple(self.ignore), slots=tuple(self.slots), group=self.group)


class ListedPair(models.Model):
    """A line of slots.txt. Where there are any, only these pairs are judged and scored."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="listed_pairs")
    query = models.CharField(max_length=200)
    slot = models.CharField(max_length=200)


class KnownFiller(models.Model):
    """A filler that the reference knowledge base already holds."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="known_fillers", db_index=False)
    query = models.CharField(max_length=200)
    slot = models.CharField(max_length=200)
    filler = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["evaluation", "query"], name="known_fillers_by_query")]


class Document(models.Model):
    class State(models.TextChoices):
        LOADING = "loading"
        CURRENT = "current"
        REPLACED = "replaced"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="documents", db_index=False)
    docid = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State)
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["evaluation", "state", "docid"], name="documents_by_id")]
