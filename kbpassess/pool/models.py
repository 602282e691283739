from django.db import models
from django.db.models.functions import Coalesce, NullIf

from kbpassess.evaluations.models import Evaluation
from kbpassess.work.models import Task
from kbpassess.work.outcomes import VERDICT
from validation import records
from validation.records import RIGHT, Verdict

CLASS = "class"
"""The aspect of a response that holds the number of its equivalence class."""

CLASS_MENTION = "class_mention"
"""The part of an imported verdict that holds the mention type which a 2016 key gave its class."""

MIXED = "mixed"
"""Stands for "already known" on an imported class that is so only in part. Its rows keep their own verdicts."""

VERDICT_LABELS = {
    Verdict.CORRECT: "Correct",
    Verdict.REDUNDANT: "Already known",
    Verdict.INEXACT: "Inexact",
    Verdict.WRONG: "Wrong",
    Verdict.IGNORED: "Ignored",
}


def name_known(number: int) -> str:
    """Return the aspect of a kit that says whether one of its classes is already in the knowledge base."""
    return f"known:{number}"


def find_key_verdict(verdict: str, known: object) -> Verdict:
    """Return the verdict that enters the key. Being known belongs to the class, so its members all agree."""
    if verdict in RIGHT and known != MIXED:
        return Verdict.REDUNDANT if known else Verdict.CORRECT
    return Verdict(verdict)


class Kit(Task):
    """The responses to one query and slot. It is `active` while the evaluation asks that pair.

    Query and slot are named, not linked, because runs may be uploaded before the queries.
    In Cold Start a query's whole second hop is one kit, since the answers under equivalent parents share classes.
    """

    KIND = "kit"

    task_ptr = models.OneToOneField(Task, models.CASCADE, parent_link=True, primary_key=True, related_name="+")
    query = models.CharField(max_length=200)
    slot = models.CharField(max_length=200)
    hop = models.PositiveSmallIntegerField(db_default=0)
    last_class = models.PositiveIntegerField(db_default=0, help_text="The highest class number ever used here.")

    @property
    def pair(self) -> records.Pair:
        return self.query, self.slot


class Response(Task):
    """A filler with its provenance: the unit that is judged. It is `active` while a current run gives it.

    At Cold Start's hop 1 it also needs a parent that is correct or inexact.
    """

    KIND = "response"
    IN_POOL = models.Q(active=True) | ~models.Q(verdict="")
    """The responses that pages show. A withdrawn run's leave the pool only if nobody judged them."""

    HELD_BACK = ~models.Q(hop_query="") & ~models.Q(parent__verdict__in=[Verdict.CORRECT, Verdict.INEXACT])

    kit = models.ForeignKey(Kit, models.CASCADE, related_name="responses")
    filler = models.TextField()
    folded = models.TextField(help_text="The filler as it is searched and compared.")
    docid = models.TextField()
    filler_offsets = models.TextField()
    entity_offsets = models.TextField()
    justification_offsets = models.TextField()
    quote = models.TextField(db_default="")
    leads_to = models.TextField(
        db_default="", db_index=True, help_text="At hop 0, the id of the query about its filler."
    )
    hop_query = models.TextField(
        db_default="", db_index=True, help_text="At hop 1, the id of the query that it answers."
    )
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", help_text="Set by `link_parents`.")

    CITATION = ("filler", "docid", "filler_offsets", "entity_offsets", "justification_offsets", "quote")
    RECORD = (
        Coalesce(NullIf("hop_query", models.Value("")), "kit__query", output_field=models.TextField()),
        "kit__slot",
        *CITATION,
    )
    """The columns of a `records.Response`, in its order."""

    def to_record(self) -> records.Response:
        return records.Response(self.query, self.kit.slot, *(getattr(self, name) for name in self.CITATION))

    @property
    def query(self) -> str:
        return self.hop_query or self.kit.query

    @property
    def eclass(self) -> int:
        """The number of its class, or 0."""
        return int(self.outcome.get(CLASS, 0)) if self.verdict in (*RIGHT, Verdict.INEXACT) else 0

    @property
    def parent_class(self) -> int:
        return self.parent.eclass if self.parent else 0

    @property
    def is_held_back(self) -> bool:
        return bool(self.hop_query) and not self.parent_class

    @property
    def marks(self) -> dict[str, str]:
        return dict(self.outcome.get(VERDICT, {}).get("marks", {}))

    @property
    def key_verdict(self) -> Verdict | None:
        return find_key_verdict(self.verdict, self.kit.outcome.get(name_known(self.eclass))) if self.verdict else None

    @property
    def state_label(self) -> str:
        return VERDICT_LABELS[self.key_verdict] if self.key_verdict else "Unjudged"


class Run(models.Model):
    class State(models.TextChoices):
        LOADING = "loading"
        CURRENT = "current"
        WITHDRAWN = "withdrawn"
        REPLACED = "replaced"

    LISTED = (State.CURRENT, State.WITHDRAWN)

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=200)
    team = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State)
    checksum = models.CharField(max_length=32)
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["evaluation", "name"],
                condition=models.Q(state__in=["current", "withdrawn"]),
                name="one_run_a_name",
            )
        ]


class RunLine(models.Model):
    """A run's vote for a response. Primary keys follow the order of the file, which scoring depends on."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="lines")
    response = models.ForeignKey(Response, models.CASCADE, related_name="lines")
    confidence = models.FloatField(null=True)
    candidate = models.TextField(blank=True)
