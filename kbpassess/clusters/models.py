from django.db import models

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import Mention
from kbpassess.work.models import Action, Task

SAME = "same"
DIFFERENT = "different"

CONFIRMED = "confirmed"
"""The aspect of a name that holds `{"version": the board's, "mentions": those on it, "by": a username}`."""

LABEL = "label:"
"""With a cluster's primary key, the aspect of a name that holds that cluster's label."""

FIRST_LESSON = 30
"""How many pairs people decide before the method first learns from them."""


class Name(Task):
    """A group of variant names, which a board shows and leases whole. It is `active` while it has a NIL mention."""

    KIND = "name"

    # By default every task would have a `name` and a `pair`, which mentions and responses already have.
    task_ptr = models.OneToOneField(Task, models.CASCADE, parent_link=True, primary_key=True, related_name="as_name")
    title = models.TextField()
    size = models.PositiveIntegerField(db_default=0, help_text="How many NIL mentions it has.")
    cluster_count = models.PositiveIntegerField(db_default=0)
    doubt = models.FloatField(db_default=0, help_text="How many of its mentions are expected to be misplaced.")
    clash_count = models.PositiveIntegerField(db_default=0, help_text="Open clashes and contradictions.")
    is_confirmed = models.BooleanField(db_default=False, help_text="Whether its clusters are as they were confirmed.")
    edition = models.PositiveIntegerField(db_default=0, help_text="Counts changes, so that no run overwrites an edit.")
    is_stale = models.BooleanField(db_default=False, help_text="Whether it waits to be clustered again.")
    cause = models.ForeignKey(Action, models.SET_NULL, null=True, related_name="+", help_text="What made it stale.")


class Pair(Task):
    """Two mentions, whose verdict is `{"label": "same" or "different"}`. It is `active` if quick mode asks it."""

    KIND = "pair"

    task_ptr = models.OneToOneField(Task, models.CASCADE, parent_link=True, primary_key=True, related_name="as_pair")
    first = models.ForeignKey(Mention, models.CASCADE, related_name="+")
    second = models.ForeignKey(Mention, models.CASCADE, related_name="+")


class Cluster(models.Model):
    """A row outlives its members, so that its id is never given out again."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="clusters", db_index=False)
    code = models.TextField(help_text="The id that people and exports see, such as NIL00012.")
    is_gold = models.BooleanField(db_default=False, help_text="Whether gold links gave it that id.")
    label = models.TextField(db_default="", help_text="What the decisions on its label resolve to.")
    words = models.JSONField(db_default=[], help_text="What sets it apart from the other clusters of its name.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "code"], name="one_cluster_a_code")]


class Placing(models.Model):
    """Where a mention is now. It stays while the mention is linked to an entry, for an undo to bring it back."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="placing")
    name = models.ForeignKey(Name, models.CASCADE, related_name="placings")
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="placings")
    doubt = models.FloatField(db_default=0)
    is_held = models.BooleanField(db_default=False, help_text="Whether a person placed or confirmed it.")
    was_nil = models.BooleanField(db_default=True, help_text="Whether it was NIL when names were last grouped.")
    gold = models.TextField(db_default="", help_text="The gold cluster that it was last put in.")


class Shift(models.Model):
    """Where a mention was before an action, or the run that followed from it, moved it. An undo puts it back."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="shifts")
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="+")
    before = models.ForeignKey(Cluster, models.CASCADE, related_name="+")


class Clusterer(models.Model):
    """How an evaluation's NIL mentions are clustered."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, primary_key=True, related_name="clusterer")
    is_all_nil = models.BooleanField(default=False, help_text="Whether, with no knowledge base, every mention is NIL.")
    last_number = models.PositiveIntegerField(default=0, help_text="Of the cluster ids given out.")
    weights = models.JSONField(null=True, help_text="Null stands for the shipped ones.")
    next_lesson = models.PositiveIntegerField(default=FIRST_LESSON, help_text="In pairs that people decided.")
