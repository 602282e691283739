"""What a person can do with clusters. Each public function is one action, to be run by `perform`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from kbpassess.clusters.models import CONFIRMED, DIFFERENT, LABEL, SAME, Cluster, Name, Pair, Placing, Shift
from kbpassess.clusters.moves import NEW, plan_move
from kbpassess.clusters.partitions import Chains, Tie, obey, set_apart
from kbpassess.clusters.state import SETTLES, State, find_names, load_state, select_placed
from kbpassess.clusters.storing import add_pairs, mark_stale, store_places, summarise_name
from kbpassess.desk import actions
from kbpassess.errors import Conflict, Refusal, UnknownItem
from kbpassess.review.corrections import link_together
from kbpassess.work.bulk import batch, update_rows
from kbpassess.work.decisions import Change, decide, select_standing
from kbpassess.work.leases import release
from kbpassess.work.models import Action, Authority
from kbpassess.work.outcomes import VERDICT

_CHANGED = "The board has changed since it was shown. Look at it again."


def answer_pair(action: Action, *, item: int, verdict: str) -> None:
    pair = _find_pair(action, item)
    decide(action, [Change(item, VERDICT, {"label": verdict})])
    release([item], user_id=action.user_id)
    _follow(action, _find_scope([pair.first_id, pair.second_id]))


def move_mentions(action: Action, *, items: list[int], cluster: str | None = None) -> None:
    target = _find_cluster(action, cluster).pk if cluster else NEW
    items = list(dict.fromkeys(items))
    placed = select_placed(action.evaluation).exclude(cluster=None)
    if sum(placed.filter(mention__in=some).count() for some in batch(items)) < len(items):
        raise Conflict(f"Not all of those mentions are in a NIL cluster. {_CHANGED}")
    names = _find_scope(items) | find_names("cluster", [target])
    _move(action, load_state(action.evaluation, names), items, target)
    _follow(action, names)


def merge_clusters(action: Action, *, clusters: list[str], into: str) -> None:
    target = _find_cluster(action, into).pk
    sources = [_find_cluster(action, code).pk for code in dict.fromkeys(clusters) if code != into]
    if not sources:
        raise Refusal("Choose another cluster to merge with this one.")
    names = find_names("cluster", [target, *sources])
    state = load_state(action.evaluation, names)
    members = [mention for mention, cluster in sorted(state.places.items()) if cluster in sources]
    _move(action, state, members, target, whole=True)
    _follow(action, names)


def label_cluster(action: Action, *, cluster: str, label: str) -> None:
    pk = _find_cluster(action, cluster).pk
    decide(action, [Change(min(find_names("cluster", [pk])), f"{LABEL}{pk}", label or None)])
    Cluster.objects.filter(pk=pk).update(label=label)


def confirm_name(action: Action, *, name: int, version: str) -> None:
    if not Name.objects.filter(evaluation=action.evaluation, id=name).exists():
        raise Refusal(f"This evaluation has no name {name}.")
    state = load_state(action.evaluation, [name])
    if version != state.version:
        raise Conflict(_CHANGED)
    if state.names.keys() - state.places.keys():
        raise Conflict("Some mentions of this name are still being clustered. Try again in a moment.")
    chains = Chains(state.ties)
    ties = [tie for members in state.clusters.values() for tie in chains.span(members)]
    _say(action, ties + set_apart([members[0] for members in state.clusters.values()]))
    value = {"version": version, "mentions": list(state.names), "by": action.user and action.user.username}
    decide(action, [Change(name, CONFIRMED, value)])
    _follow(action, [name])


def link_cluster(action: Action, *, cluster: str, link: str, entity_type: str = "") -> None:
    pk = _find_cluster(action, cluster).pk
    members = select_placed(action.evaluation).filter(cluster=pk).order_by("mention")
    link_together(action, list(members.values_list("mention", flat=True)), link, entity_type)
    _follow(action, find_names("cluster", [pk]))


def withdraw_verdict(action: Action, *, item: int) -> None:
    pair = _find_pair(action, item)
    if not select_standing().filter(task=item, aspect=VERDICT, action__user=action.user).exists():
        raise Refusal("You have said nothing about these two mentions.")
    decide(action, [Change(item, VERDICT, None)])
    _close_clash(action, pair)


def settle_clash(action: Action, *, item: int, verdict: str) -> None:
    if action.authority < Authority.ADMIN:
        raise Refusal("Only an admin can settle a clash. You can withdraw what you said yourself.")
    pair = _find_pair(action, item)
    decide(action, [Change(item, VERDICT, {"label": verdict, SETTLES: True})])
    _close_clash(action, pair, settles=True)


def undo(action: Action, *, target: str) -> None:
    """Undo any action of a linking evaluation, and put back the mentions that it moved and nothing has moved since."""
    actions.undo(action, target=target)
    undone = action.evaluation.actions.get(request_id=target)
    later = Shift.objects.filter(action__gt=undone.pk, action__undone_by=None, action__undoes=None)
    shifts = undone.shifts.exclude(mention__in=later.values("mention")).order_by("-pk")
    places = dict(shifts.values_list("mention", "before"))
    update_rows(Placing, ["cluster"], ((cluster, mention) for mention, cluster in places.items()))
    for aspect in undone.decisions.filter(aspect__startswith=LABEL).values_list("aspect", flat=True):
        labels = select_standing().filter(action__evaluation=action.evaluation, aspect=aspect).order_by("pk")
        label = labels.values_list("value", flat=True).last()
        Cluster.objects.filter(pk=int(aspect.removeprefix(LABEL))).update(label=label or "")
    tasks = undone.decisions.exclude(aspect__startswith=LABEL).values("task")
    ends = [end for two in Pair.objects.filter(pk__in=tasks).values_list("first", "second") for end in two]
    names = _find_scope([*places, *ends, *Placing.objects.filter(pk__in=tasks).values_list("pk", flat=True)])
    _follow(action, names | set(Name.objects.filter(pk__in=tasks).values_list("pk", flat=True)))


def _close_clash(action: Action, pair: Pair, *, settles: bool = False) -> None:
    """If "same" prevails, move back what was moved away, lest it drag its new cluster along with it."""
    ends = [pair.first_id, pair.second_id]
    names = _find_scope(ends)
    state = load_state(action.evaluation, names)
    standing = Shift.objects.filter(mention__in=ends, action__undone_by=None)
    homes = {state.places.get(end) for end in ends}
    last = standing.filter(before__in=homes - {None}).order_by("pk").last()
    if last and len(homes) == 2 and Tie(pair.first_id, pair.second_id, True) in state.ties:
        with_it = last.action.shifts.filter(before=last.before_id, mention__placing__cluster__in=homes - {None})
        strays = [m for m in sorted(set(with_it.values_list("mention", flat=True))) if m in state.names]
        if strays := [mention for mention in strays if state.places[mention] != last.before_id]:
            others = [said for said in state.statements if said.pair != pair.pk]
            _move(action, replace(state, statements=others), strays, last.before_id, settles=settles)
    _follow(action, names)


def _move(
    action: Action, state: State, mentions: Sequence[int], target: int, *, whole: bool = False, settles: bool = False
) -> None:
    after, ties = plan_move(state, mentions, target, whole=whole)
    _say(action, ties, settles=settles)
    store_places(action.evaluation, state.places, after, action.pk)


def _say(action: Action, ties: Sequence[Tie], *, settles: bool = False) -> None:
    pairs = add_pairs(action.evaluation, ((tie.first, tie.second) for tie in ties))
    labels = {pair: SAME if tie.is_same else DIFFERENT for pair, tie in zip(pairs, ties, strict=True)}
    extra = {SETTLES: True} if settles else {}
    decide(action, [Change(pair, VERDICT, {"label": label, **extra}) for pair, label in labels.items()])


def _follow(action: Action, names: Collection[int]) -> None:
    """Bring the clusters into line with what has now been said, and leave the rest to the next run."""
    state = load_state(action.evaluation, names)
    store_places(action.evaluation, state.places, obey(state.places, state.ties), action.pk)
    mark_stale(names, action.pk)
    for name in names:
        summarise_name(action.evaluation, name)


def _find_scope(mentions: Iterable[int]) -> set[int]:
    """Return the names of these mentions, and of all that share a cluster with them."""
    placings = (Placing.objects.filter(mention__in=some).values_list("name", "cluster") for some in batch(mentions))
    rows = {row for some in placings for row in some}
    return {name for name, _ in rows} | find_names("cluster", {cluster for _, cluster in rows if cluster})


def _find_pair(action: Action, item: int) -> Pair:
    if pair := Pair.objects.filter(evaluation=action.evaluation, id=item).first():
        return pair
    raise UnknownItem(item)


def _find_cluster(action: Action, code: str) -> Cluster:
    cluster = action.evaluation.clusters.filter(code=code).first()
    if cluster is None or not select_placed(action.evaluation).filter(cluster=cluster).exists():
        raise Conflict(f"There is no cluster {code} now. {_CHANGED}")
    return cluster
