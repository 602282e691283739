"""Writes clusters, pairs and the figures that lists show. Callers hold the evaluation's lock."""

from collections.abc import Collection, Iterable
from itertools import count, islice

from django.db.models import F

from kbpassess.clusters.clashes import list_open
from kbpassess.clusters.models import CONFIRMED, Cluster, Clusterer, Name, Pair, Placing, Shift
from kbpassess.clusters.partitions import Partition
from kbpassess.clusters.state import State, load_state
from kbpassess.evaluations.models import Evaluation
from kbpassess.work.bulk import batch, insert_rows, update_rows
from kbpassess.work.models import Task, fingerprint
from kbpassess.work.tasks import add_tasks
from linking.records import NIL


def find_clusterer(evaluation: Evaluation) -> Clusterer:
    return Clusterer.objects.defer("weights").get_or_create(evaluation=evaluation)[0]


def add_pairs(evaluation: Evaluation, ends: Iterable[tuple[int, int]]) -> list[int]:
    """Return the pair of each two mentions, whichever way round they are given."""
    keyed = [(fingerprint(*map(str, sorted(two))), sorted(two)) for two in ends]
    ids = add_tasks(evaluation, Pair, ["first", "second"], dict(keyed))
    return [ids[key] for key, _ in keyed]


def add_clusters(evaluation: Evaluation, codes: Collection[str]) -> dict[str, int]:
    insert_rows(Cluster, ["evaluation", "code"], ((evaluation.pk, code) for code in codes))
    clusters = evaluation.clusters.values_list("code", "pk")
    return {code: pk for some in batch(codes) for code, pk in clusters.filter(code__in=some)}


def store_places(evaluation: Evaluation, before: Partition, after: Partition, cause: int | None) -> Partition:
    """Move the mentions, noting for an undo of the action `cause` where they were; return `after` with real ids."""
    new = list(dict.fromkeys(cluster for cluster in after.values() if cluster < 0))
    ids = dict(zip(new, _number_clusters(evaluation, len(new)), strict=True))
    after = {mention: ids.get(cluster, cluster) for mention, cluster in after.items()}
    moved = [mention for mention, cluster in after.items() if before.get(mention) != cluster]
    update_rows(Placing, ["cluster"], ((after[mention], mention) for mention in moved))
    if cause:
        insert_rows(Shift, ["action", "mention", "before"], ((cause, m, before[m]) for m in moved if m in before))
    return after


def mark_stale(names: Iterable[int], cause: int | None = None) -> None:
    for some in batch(names):
        Name.objects.filter(pk__in=some).update(edition=F("edition") + 1, is_stale=True, cause=cause)


def summarise_name(evaluation: Evaluation, name: int) -> None:
    state = load_state(evaluation, [name])
    confirmed = Task.objects.values_list("outcome", flat=True).get(pk=name).get(CONFIRMED, {})
    held = _find_held(state) | set(confirmed.get("mentions", ()))
    flags = Placing.objects.filter(name=name).values_list("mention", "is_held")
    update_rows(Placing, ["is_held"], [(not was, mention) for mention, was in flags if was != (mention in held)])
    figures = {
        "size": len(state.names),
        "cluster_count": len(state.clusters),
        "doubt": sum(state.doubt[mention] for mention in state.names if mention not in held),
        # A clash between two names counts for one of them.
        "clash_count": sum(said.first in state.names for said in list_open(state)),
        "is_confirmed": confirmed.get("version") == state.version,
    }
    update_rows(Name, list(figures), [(*figures.values(), name)])
    update_rows(Task, ["active"], [(bool(state.names), name)])


def _find_held(state: State) -> set[int]:
    """To differ from something says where a mention belongs only if it stands alone."""
    alone = {members[0] for members in state.clusters.values() if len(members) == 1}
    return {mention for tie in state.ties for mention in tie[:2] if tie.is_same or mention in alone}


def _number_clusters(evaluation: Evaluation, size: int) -> list[int]:
    if not size:
        return []
    clusterer = find_clusterer(evaluation)
    numbers = count(clusterer.last_number + 1)
    codes: list[str] = []
    while len(codes) < size:
        offered = [f"{NIL}{number:05}" for number in islice(numbers, min(size - len(codes), 900))]
        taken = set(evaluation.clusters.filter(code__in=offered).values_list("code", flat=True))
        codes += (code for code in offered if code not in taken)
    Clusterer.objects.filter(pk=clusterer.pk).update(last_number=next(numbers) - 1)
    ids = add_clusters(evaluation, codes)
    return [ids[code] for code in codes]
