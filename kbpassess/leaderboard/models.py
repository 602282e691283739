import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from django.db import models

from kbpassess.evaluations.models import Evaluation

SEED = 0
"""Of every bootstrap and guess, so that the same key always gives the same figures."""


class Error(NamedTuple):
    """`item` is the task to open. `part` is a slot, or for a mention whether it is in the base."""

    kind: str
    item: int
    query: str
    name: str
    part: str
    given: str
    expected: str


class Board(models.Model):
    """What the scoring job found under one choice of lenient flags, so that pages compute next to nothing."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="+", db_index=False)
    flags = models.PositiveSmallIntegerField(help_text="A bit for each field of `Leniency`.")
    moment = models.TextField(help_text="The state of key and pool when the job began to read them.")
    facts = models.JSONField(help_text="What holds for all runs, such as how much was unjudged.")
    scored_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "flags"], name="one_board_a_leniency")]


class Entry(models.Model):
    """One run on a board. Primary keys follow the ranking."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="entries")
    name = models.TextField()
    team = models.TextField(help_text="Empty for the evaluation's own linker.")
    figures = models.JSONField()
    parts = models.JSONField(help_text="Rows of figures for each slot, or for each measure and part of the mentions.")
    counts = models.JSONField(help_text="Right, given and to be found, for each query or document.")
    errors = models.BinaryField(help_text="Packed by `pack_errors`.")

    def list_errors(self) -> list[Error]:
        return list(map(Error._make, json.loads(zlib.decompress(self.errors))))


def pack_errors(errors: Iterable[Error]) -> bytes:
    """One small value for each run keeps the job's write short, where a row for each error would take seconds."""
    return zlib.compress(json.dumps(list(errors)).encode(), level=1)
