"""What the screens show of clusters. `requests` has what they can send."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Min, Q, QuerySet
from django.shortcuts import get_object_or_404

from kbpassess.clusters.clashes import Clash, explain_clashes
from kbpassess.clusters.models import CONFIRMED, Cluster, Name
from kbpassess.clusters.state import load_state, select_placed
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import Mention
from kbpassess.work.bulk import batch
from linking.names import fold

MOST_CLASHES = 50
MOST_FOUND = 20


class Member(NamedTuple):
    """`doubt` is the chance that it is misplaced, and 0 where a person or the gold links placed it."""

    mention: Mention
    doubt: float
    is_placed: bool


class Column(NamedTuple):
    """A cluster's members within one name, surest first. `elsewhere` counts those under other names."""

    id: str
    label: str
    words: list[str]
    is_gold: bool
    members: list[Member]
    elsewhere: int


class Board(NamedTuple):
    """Clusters come oldest first, so that an edit leaves them in place. `version` goes back with a confirmation.

    `confirmed_by` is a username, or empty unless the clusters are as they were confirmed. `clashes` holds disputes
    and contradictions, and `mentions` the mentions that their statements name by primary key. `pending` counts the
    mentions that wait for a worker to give them a cluster; `name.is_stale` says that a run is due. `set_apart` holds
    the mentions that a person has said differ from another, which alone does not place them.
    """

    name: Name
    version: str
    clusters: list[Column]
    confirmed_by: str
    clashes: list[Clash]
    mentions: dict[int, Mention]
    pending: int
    set_apart: set[int]

    @property
    def is_confirmed(self) -> bool:
        return bool(self.confirmed_by)


class Found(NamedTuple):
    """A cluster of any name, with its size and a mention that stands for it."""

    id: str
    label: str
    words: list[str]
    size: int
    name: Name
    example: Mention


def load_board(evaluation: Evaluation, name_pk: int) -> Board:
    name = get_object_or_404(Name, evaluation=evaluation, id=name_pk)
    state = load_state(evaluation, [name.pk])
    placings = name.placings.select_related("mention")
    members = {p.pk: Member(p.mention, 0.0 if p.is_held or p.gold else p.doubt, p.is_held) for p in placings}
    shared = select_placed(evaluation).filter(cluster__in=name.placings.values("cluster")).exclude(name=name)
    elsewhere = dict(shared.values_list("cluster").annotate(Count("pk")))
    columns = []
    for pk, cluster in sorted(_load_clusters(state.clusters).items()):
        own = sorted((members[mention] for mention in state.clusters[pk]), key=lambda m: (m.doubt, m.mention.pk))
        columns.append(Column(cluster.code, cluster.label, cluster.words, cluster.is_gold, own, elsewhere.get(pk, 0)))
    clashes = explain_clashes(state, MOST_CLASHES)
    named = {end for clash in clashes for said in clash.statements for end in (said.first, said.second)}
    confirmed = name.outcome.get(CONFIRMED, {})
    return Board(
        name=name,
        version=state.version,
        clusters=columns,
        confirmed_by=confirmed["by"] if confirmed.get("version") == state.version else "",
        clashes=clashes,
        mentions=Mention.objects.in_bulk(named),
        pending=len(state.names.keys() - state.places.keys()),
        set_apart={end for tie in state.ties if not tie.is_same for end in tie[:2]},
    )


def select_names(evaluation: Evaluation, search: str = "") -> QuerySet[Name]:
    """Return the names with clashes first, then the most doubtful. `search` is as for `find_clusters`."""
    names = Name.objects.filter(evaluation=evaluation, kind=Name.KIND, active=True).defer("outcome")
    if search.strip():
        names = names.filter(pk__in=select_placed(evaluation).filter(_match(search)).values("name"))
    return names.order_by("-clash_count", "is_confirmed", "-doubt", "-size", "pk")


def find_clusters(evaluation: Evaluation, text: str) -> list[Found]:
    """Return the largest clusters that have the text in a name or label, or as their own id or a mention's."""
    if not text.strip():
        return []
    placed = select_placed(evaluation)
    matching = placed.filter(cluster__in=placed.filter(_match(text)).values("cluster")).values_list("cluster")
    rows = list(matching.annotate(size=Count("pk"), example=Min("mention")).order_by("-size", "cluster")[:MOST_FOUND])
    examples = placed.select_related("cluster", "name", "mention").in_bulk([example for _, _, example in rows])
    sized = ((examples[example], size) for _, size, example in rows if example in examples)
    return [Found(c.code, c.label, c.words, size, p.name, p.mention) for p, size in sized if (c := p.cluster)]


def _match(text: str) -> Q:
    text = text.replace("\0", "").strip()
    named = Q(mention__folded__contains=fold(text)) | Q(name__title__icontains=text) | Q(cluster__label__icontains=text)
    return named | Q(cluster__code__iexact=text) | Q(mention__query_id=text)


def _load_clusters(ids: Collection[int]) -> dict[int, Cluster]:
    return {cluster.pk: cluster for some in batch(ids) for cluster in Cluster.objects.filter(pk__in=some)}
