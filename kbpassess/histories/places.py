"""Puts NIL clusters back as a history has them. Callers hold the evaluation's lock."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import F

from kbpassess.clusters.models import LABEL, Cluster, Name, Placing
from kbpassess.clusters.state import State
from kbpassess.clusters.storing import add_clusters, summarise_name
from kbpassess.evaluations.models import Evaluation
from kbpassess.work.bulk import insert_rows, update_rows
from kbpassess.work.decisions import select_standing
from kbpassess.work.tasks import add_tasks


class Place(NamedTuple):
    """`name` is the key of the name whose board shows the mention."""

    code: str
    name: str
    title: str
    gold: str


def ensure_clusters(evaluation: Evaluation, codes: Collection[str]) -> dict[str, int]:
    ids = dict(evaluation.clusters.values_list("code", "pk"))
    return ids | add_clusters(evaluation, sorted(set(codes) - ids.keys() - {""}))


def restore_places(evaluation: Evaluation, places: Mapping[int, Place], clusters: Mapping[str, int]) -> None:
    """Whatever the clusterer had made here goes, since its ids may mean other clusters in the history."""
    titles = {place.name: place.title for place in places.values()}
    names = add_tasks(evaluation, Name, ["title"], {key: [title] for key, title in titles.items()})
    update_rows(Name, ["title"], ((title, names[key]) for key, title in titles.items()))
    Placing.objects.filter(mention__evaluation=evaluation).delete()
    rows = ((pk, names[place.name], clusters.get(place.code), place.gold) for pk, place in places.items())
    insert_rows(Placing, ["mention", "name", "cluster", "gold"], rows)
    gold = {place.gold for place in places.values()}
    update_rows(Cluster, ["is_gold"], ((code in gold, pk) for code, pk in clusters.items()))
    Name.objects.filter(evaluation=evaluation, kind=Name.KIND).update(edition=F("edition") + 1)


def sign_board(mentions: Collection[int], places: Mapping[int, Place], clusters: Mapping[str, int]) -> str:
    """Return the version of a board that has just these mentions. The linker may not have called them NIL yet."""
    placed = {pk: clusters[places[pk].code] for pk in mentions if pk in places and places[pk].code}
    return State(placed, dict.fromkeys(mentions, 0), dict.fromkeys(mentions, 0.0), []).version


def refresh_boards(evaluation: Evaluation) -> None:
    """Bring what is kept of labels and names into line with the decisions."""
    decisions = select_standing().filter(action__evaluation=evaluation, aspect__startswith=LABEL).order_by("pk")
    labels = dict(decisions.values_list("aspect", "value"))
    evaluation.clusters.update(label="")
    update_rows(Cluster, ["label"], ((text or "", int(aspect.removeprefix(LABEL))) for aspect, text in labels.items()))
    for name in evaluation.tasks.filter(kind=Name.KIND).values_list("pk", flat=True):
        summarise_name(evaluation, name)
