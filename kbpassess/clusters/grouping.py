"""Keeps each NIL mention under its name, and each gold one in its gold cluster."""

from collections import defaultdict
from typing import NamedTuple
from uuid import uuid4

from django.db.models import F

from kbpassess.clusters.models import Cluster, Name, Placing
from kbpassess.clusters.partitions import gather, inherit
from kbpassess.clusters.state import select_nils
from kbpassess.clusters.storing import add_clusters, mark_stale
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import CLUSTER, Mention
from kbpassess.work.bulk import batch, insert_rows, update_rows
from kbpassess.work.tasks import add_tasks
from linking import records
from linking.clustering.blocks import group_by_name


class _Row(NamedTuple):
    name: int
    cluster: int | None
    was_nil: bool
    gold: str


def has_drifted(evaluation: Evaluation) -> bool:
    """Tell whether any link has changed to or from NIL since the names were grouped."""
    counted = Placing.objects.filter(mention__evaluation=evaluation, was_nil=True)
    nils = select_nils(evaluation)
    return nils.exclude(pk__in=counted.values("pk")).exists() or counted.exclude(pk__in=nils.values("pk")).exists()


def regroup(evaluation: Evaluation, *, mark: bool) -> None:
    """With `mark`, leave the names that this changes stale. Without, the caller is to cluster every name."""
    nils = select_nils(evaluation).order_by("pk").values_list("pk", "outcome", "suggestion__name", *Mention.RECORD)
    rows = list(nils)
    mentions = [records.Mention._make(row[3:]) for row in rows]
    groups = group_by_name(mentions, [row[2] or mention.name for row, mention in zip(rows, mentions, strict=True)])
    titles = {rows[at][0]: title for title, places in groups.items() for at in places}
    gold = {pk: outcome[CLUSTER] for pk, outcome, *_ in rows if CLUSTER in outcome}
    with evaluation.lock():
        stored = Placing.objects.filter(mention__evaluation=evaluation).values_list("pk", *_Row._fields)
        before = {pk: _Row._make(row) for pk, *row in stored}
        after = {pk: row._replace(was_nil=False) for pk, row in before.items()}
        for pk, name in _assign_names(evaluation, before, titles).items():
            after[pk] = before.get(pk, _Row(name, None, True, ""))._replace(name=name, was_nil=True)
        _free_strays(evaluation, before, after)
        _seat_gold(evaluation, after, gold)
        changed = [pk for pk, row in after.items() if before.get(pk) != row]
        insert_rows(Placing, ["mention", *_Row._fields], ((pk, *after[pk]) for pk in changed), replace=True)
        touched = {rows[pk].name for rows in (before, after) for pk in changed if pk in rows}
        if mark:
            mark_stale(touched)
        else:
            Name.objects.filter(evaluation=evaluation, kind=Name.KIND).update(edition=F("edition") + 1)


def _assign_names(evaluation: Evaluation, before: dict[int, _Row], titles: dict[int, str]) -> dict[int, int]:
    """A name is known by its mentions, not by its title, which changes with the commonest variant."""
    numbers = {title: number for number, title in enumerate(dict.fromkeys(titles.values()))}
    names = inherit({pk: row.name for pk, row in before.items()}, {pk: numbers[title] for pk, title in titles.items()})
    wanted = {name: titles[pk] for pk, name in names.items()}
    keys = {name: uuid4().hex for name in wanted if name < 0}
    ids = add_tasks(evaluation, Name, ["title"], {key: [wanted[name]] for name, key in keys.items()})
    stored = Name.objects.filter(evaluation=evaluation, kind=Name.KIND).values_list("pk", "title")
    update_rows(Name, ["title"], [(wanted[pk], pk) for pk, title in stored if wanted.get(pk, title) != title])
    return {pk: ids[keys[name]] if name < 0 else name for pk, name in names.items()}


def _free_strays(evaluation: Evaluation, before: dict[int, _Row], after: dict[int, _Row]) -> None:
    """A mention that goes to another name without the rest of its cluster leaves it, unless it was put there."""
    spread = defaultdict(set)
    for row in after.values():
        if row.was_nil:
            spread[row.cluster].add(row.name)
    strays = [pk for pk, row in before.items() if row.name != after[pk].name and len(spread[row.cluster]) > 1]
    for some in batch(strays):
        for pk in Placing.objects.filter(pk__in=some, is_held=False, gold="").values_list("pk", flat=True):
            after[pk] = after[pk]._replace(cluster=None)


def _seat_gold(evaluation: Evaluation, rows: dict[int, _Row], gold: dict[int, str]) -> None:
    """Apply each gold cluster once, so that a person's later edit stands. One that came before it stands too."""
    fresh = {pk: gold.get(pk, "") for pk, row in rows.items() if row.was_nil and gold.get(pk, "") != row.gold}
    if not fresh:
        return
    members = gather((pk for pk, code in fresh.items() if code), fresh.__getitem__)
    ids = dict(evaluation.clusters.values_list("code", "pk"))
    ours = set(evaluation.clusters.filter(is_gold=False).values_list("pk", flat=True))
    ids |= add_clusters(evaluation, [code for code in members if code not in ids])
    # The gold's id may be one that we gave to other mentions. They must not seem to be in its cluster.
    taken = {ids[code] for code, its in members.items() if all(rows[pk].cluster != ids[code] for pk in its)} & ours
    held = set(Placing.objects.filter(mention__evaluation=evaluation, is_held=True).values_list("pk", flat=True))
    for pk, row in rows.items():
        cluster = None if row.cluster in taken else row.cluster
        if fresh.get(pk) and (pk not in held or cluster is None):
            cluster = ids[fresh[pk]]
        rows[pk] = row._replace(cluster=cluster, gold=fresh.get(pk, row.gold))
    update_rows(Cluster, ["is_gold"], ((True, ids[code]) for code in members))
    update_rows(Cluster, ["label"], (("", pk) for pk in taken))
