"""Reads where the mentions of some names are, and what people have said about them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from kbpassess.clusters.models import SAME, Clusterer, Pair, Placing
from kbpassess.clusters.partitions import Partition, Tie, gather
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import Mention
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import fingerprint
from kbpassess.work.outcomes import VERDICT
from linking.records import NIL

SETTLES = "settles"
"""Marks an admin's verdict that closes a clash: what was said of the pair before no longer counts."""


class Voice(NamedTuple):
    user: int
    username: str
    verdict: str


class Statement(NamedTuple):
    """What people say of a pair of mentions: the latest word of each, and at least one."""

    pair: int
    first: int
    second: int
    voices: list[Voice]

    @property
    def is_disputed(self) -> bool:
        return len({voice.verdict for voice in self.voices}) > 1

    @property
    def tie(self) -> Tie:
        return Tie(self.first, self.second, self.voices[0].verdict == SAME)


@dataclass
class State:
    """`places` also has the mentions that are no longer NIL, and those of other names that a statement involves.

    `names` gives the name of each NIL mention of the names that were asked for, clustered yet or not.
    """

    places: Partition
    names: dict[int, int]
    doubt: dict[int, float]
    statements: list[Statement]

    @cached_property
    def ties(self) -> list[Tie]:
        """The constraints. A disputed pair binds nobody until it is settled."""
        return [statement.tie for statement in self.statements if not statement.is_disputed]

    @cached_property
    def clusters(self) -> dict[int, list[int]]:
        """The NIL members of each cluster, the one that best stands for it first."""
        tied = {mention for tie in self.ties if tie.is_same for mention in tie[:2]}
        members = sorted(self.names.keys() & self.places.keys(), key=lambda m: (m not in tied, self.doubt[m], m))
        return gather(members, self.places.__getitem__)

    @property
    def version(self) -> str:
        """Changes whenever the grouping does."""
        return fingerprint(str(sorted(map(sorted, self.clusters.values()))), str(len(self.names)))


def is_all_nil(evaluation: Evaluation) -> bool:
    return evaluation.base_id is None and Clusterer.objects.filter(evaluation=evaluation, is_all_nil=True).exists()


def match_nils(evaluation: Evaluation, path: str = "") -> Q:
    """Return a filter for the mentions, at the end of `path`, whose standing link is NIL."""
    undecided = Q((f"{path}verdict", ""))
    proposed = undecided if is_all_nil(evaluation) else undecided & Q((f"{path}suggestion__link", NIL))
    return Q((f"{path}active", True)) & (Q((f"{path}verdict", NIL)) | proposed)


def select_nils(evaluation: Evaluation) -> QuerySet[Mention]:
    return select_mentions(evaluation).filter(match_nils(evaluation))


def select_placed(evaluation: Evaluation) -> QuerySet[Placing]:
    """Return the placings of the mentions that are NIL now. Narrow it by name or cluster."""
    return Placing.objects.filter(match_nils(evaluation, "mention__"), mention__evaluation=evaluation)


def find_names(column: str, values: Iterable[int]) -> set[int]:
    """Return the names of the placings that have any of these values in the column."""
    placings = (Placing.objects.filter(**{f"{column}__in": some}) for some in batch(values))
    return {name for some in placings for name in some.values_list("name", flat=True).distinct()}


def load_state(evaluation: Evaluation, names: Collection[int]) -> State:
    own = Placing.objects.filter(name__in=names)
    rows = list(own.values_list("mention", "cluster", "doubt"))
    statements = _load_statements(own.values("mention"))
    outside = {end for statement in statements for end in statement.tie[:2]} - {row[0] for row in rows}
    for some in batch(outside):
        rows += Placing.objects.filter(mention__in=some).values_list("mention", "cluster", "doubt")
    nils = own.filter(match_nils(evaluation, "mention__")).order_by("mention")
    return State(
        places={mention: cluster for mention, cluster, _ in rows if cluster},
        names=dict(nils.values_list("mention", "name")),
        doubt={mention: doubt for mention, _, doubt in rows},
        statements=statements,
    )


def _load_statements(mentions: QuerySet[Any, Any]) -> list[Statement]:
    pairs = Pair.objects.filter(Q(first__in=mentions) | Q(second__in=mentions))
    decisions = select_standing().filter(task__in=pairs.values("pk"), aspect=VERDICT).order_by("pk")
    columns = (
        "task",
        "task__as_pair__first",
        "task__as_pair__second",
        "action__user",
        "action__user__username",
        "value",
    )
    said: dict[tuple[int, int, int], dict[int, Voice]] = {}
    for pair, first, second, user, username, value in decisions.values_list(*columns):
        voices = said.setdefault((pair, first, second), {})
        if value is None:
            voices.pop(user, None)
            continue
        if value.get(SETTLES):
            voices.clear()
        voices[user] = Voice(user, username, value["label"])
    return [Statement(*pair, list(voices.values())) for pair, voices in said.items() if voices]
