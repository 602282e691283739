from django.db import models

from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Run
from kbpassess.work.models import Task
from linking import records

CLUSTER = "cluster"
"""The aspect of a mention that holds the name which the gold links give its NIL cluster."""

UNLINKED = 4_000_000
"""The place in the queue of a mention that has no proposal yet: behind all that have one."""

FIRST_TRAINING = 50
"""How many mentions people decide before the linker first learns from them by itself."""


class Mention(Task):
    """A name in a document, to be linked. Its verdict is `{"label": an entry's id or "NIL", "type": "PER"}`.

    It is keyed by content, and `active` until an upload gives its query id to another mention, or rules it out.
    """

    KIND = "mention"

    query_id = models.TextField()
    name = models.TextField()
    folded = models.TextField(help_text="The name as it is searched and compared.")
    docid = models.TextField()
    beg = models.BigIntegerField(null=True)
    end = models.BigIntegerField(null=True)
    mention_type = models.TextField(db_default="", help_text="NAM or NOM, if the mention came in a file of EDL.")
    is_pooled = models.BooleanField(db_default=False, help_text="Whether only runs found it, and no query or gold.")
    genre = models.TextField(db_default="")
    is_learned = models.BooleanField(db_default=False, help_text="Whether the linker was ever trained on it.")

    RECORD = ("query_id", "name", "docid", "beg", "end", "mention_type")
    """The columns of a `records.Mention`, in its order."""

    class Meta:
        indexes = [
            models.Index(fields=["folded"], name="mentions_by_name"),
            models.Index(fields=["docid"], name="mentions_by_document"),
        ]

    def to_record(self) -> records.Mention:
        return records.Mention(self.query_id, self.name, self.docid, self.beg, self.end, self.mention_type)


class LinkProposal(models.Model):
    """The linker's latest answer for a mention. A mention has none until its chunk has been linked."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="suggestion")
    link = models.TextField()
    type = models.TextField()
    confidence = models.FloatField()
    name = models.TextField(help_text="The mention's name after reformulation.")
    is_contested = models.BooleanField(db_default=False, help_text="Whether any run gives another link.")
    lacking = models.TextField(db_default="", help_text="The entry that was decided on, if the base lacks it.")
    version = models.PositiveIntegerField(default=0, help_text="The linker's version that made it.")
    votes = models.JSONField(default=dict, help_text="How many runs give each link. Every NIL counts as bare NIL.")
    forecast = models.JSONField(
        null=True,
        help_text="The gist of the proposal made before a person decided it, by weights that had not learned it.",
    )
    variants = models.JSONField(default=list)
    choices = models.JSONField(default=list)

    RECORD = ("link", "type", "confidence", "name", "variants", "choices")

    class Meta:
        indexes = [
            models.Index(fields=["link", "mention"], name="proposals_by_link"),
            models.Index(fields=["mention"], condition=models.Q(is_contested=True), name="contested_proposals"),
            models.Index(fields=["lacking"], condition=models.Q(lacking__gt=""), name="lacking_entries"),
        ]

    def to_record(self) -> records.Proposal:
        variants = tuple(records.Variant(*variant) for variant in self.variants)
        choices = tuple(records.Choice(entry, chance, tuple(evidence)) for entry, chance, evidence in self.choices)
        return records.Proposal(self.link, self.type, self.confidence, self.name, variants, choices)


class RunLink(models.Model):
    """A line of another system's run. The mention is named, not linked, because runs may be uploaded first."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="links", db_index=False)
    query_id = models.TextField()
    link = models.TextField()
    type = models.TextField()
    confidence = models.FloatField(null=True)
    mention_type = models.TextField(db_default="")

    COLUMNS = ("query_id", "link", "type", "confidence", "mention_type")

    class Meta:
        indexes = [models.Index(fields=["run", "query_id"], name="run_links_by_query")]


class WaitingLink(models.Model):
    """A gold link that came before its mention. It becomes a decision when the mention arrives."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="waiting_links")
    query_id = models.TextField()
    link = models.TextField()
    type = models.TextField()
    genre = models.TextField()


class QuoteRegion(models.Model):
    """A quoted passage of a forum post, in which EDL has no mentions. Kept for the runs that are yet to come."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="quote_regions")
    docid = models.TextField()
    beg = models.BigIntegerField()
    end = models.BigIntegerField()


class Linker(models.Model):
    """How an evaluation's mentions are linked, and the figures that jobs have worked out about it."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="linker")
    method = models.CharField(max_length=40)
    version = models.PositiveIntegerField(default=0, help_text="Counts changes to anything the linker reads.")
    weights = models.JSONField(null=True, help_text="Null stands for the shipped ones.")
    trained_on = models.PositiveIntegerField(default=0)
    trained_at = models.DateTimeField(null=True)
    next_training = models.PositiveIntegerField(default=FIRST_TRAINING, help_text="In mentions that people decided.")
    undocumented = models.PositiveIntegerField(default=0, help_text="How many mentions lack their document.")
    diagnostics = models.JSONField(default=dict)
