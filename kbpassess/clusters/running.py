"""Clusters one name, within what people and the gold links have said."""

from collections.abc import Iterable, Sequence

import numpy as np
from django.utils import timezone

from kbpassess.clusters.models import CONFIRMED, Cluster, Name, Pair, Placing
from kbpassess.clusters.partitions import Chains, Partition, Tie, gather, inherit, obey, set_apart
from kbpassess.clusters.state import State, load_state
from kbpassess.clusters.storing import add_pairs, store_places, summarise_name
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import Mention
from kbpassess.work.bulk import update_rows
from kbpassess.work.models import Task
from linking import records
from linking.clustering.contract import Block, Weights
from linking.clustering.corpus import Corpus
from linking.clustering.guided import Advice, advise, find_telling_words
from linking.clustering.linkage import Constraint

QUESTIONS = 3
"""Kept for each name. Every answer brings new ones."""

_PLACES_A_MENTION = 10_000


def cluster_name(evaluation: Evaluation, pk: int, corpus: Corpus, weights: Weights | None) -> None:
    """Store nothing if the name has changed meanwhile: whatever changed it has asked for another run."""
    name = Name.objects.get(pk=pk)
    state = load_state(evaluation, [pk])
    mentions = list(state.names)
    places: Partition = {}
    if mentions:
        block = load_block(pk, mentions, corpus)
        pinned = _list_pinned(name, state)
        ties, anchors = _bind(state, pinned)
        constraints = to_constraints([*ties, *set_apart(anchors)], mentions)
        advice = advise(block, constraints, weights) if len(mentions) > 1 else _advise_alone()
        labels = obey(dict(zip(mentions, advice.labels.tolist(), strict=True)), ties, anchors)
        places = inherit(state.places, labels, anchors)
        _, numbers = np.unique([places[mention] for mention in mentions], return_inverse=True)
        words = find_telling_words(block, numbers)
    with evaluation.lock():
        if Name.objects.values_list("edition", flat=True).get(pk=pk) != name.edition:
            return
        questions = []
        if mentions:
            places = store_places(evaluation, state.places, _bring_absent(name, state, places), name.cause_id)
            update_rows(Placing, ["doubt"], zip(advice.doubt.tolist(), mentions, strict=True))
            clusters = dict(zip(numbers.tolist(), (places[mention] for mention in mentions), strict=True))
            update_rows(Cluster, ["words"], ((words.get(number, []), row) for number, row in clusters.items()))
            questions = _choose_questions(state, advice, mentions, pinned)
        _ask(evaluation, pk, questions)
        update_rows(Name, ["is_stale", "cause"], [(False, None, pk)])
        summarise_name(evaluation, pk)


def load_block(name: int, mentions: Sequence[int], corpus: Corpus) -> Block:
    own = Mention.objects.filter(placing__name=name).values_list("pk", "suggestion__name", *Mention.RECORD)
    rows = {pk: (fuller, records.Mention._make(record)) for pk, fuller, *record in own}
    chosen = [rows[pk] for pk in mentions]
    return Block([mention for _, mention in chosen], [fuller or mention.name for fuller, mention in chosen], corpus)


def to_constraints(ties: Sequence[Tie], mentions: Sequence[int]) -> list[Constraint]:
    """Restate the ties among these mentions alone, keeping what follows from a chain that passes through others."""
    chains = Chains(ties)
    members = gather(range(len(mentions)), lambda at: chains.find(mentions[at]))
    constraints = [Constraint(chain[0], other, True) for chain in members.values() for other in chain[1:]]
    places = {mention: at for at, mention in enumerate(mentions)}
    for first, second, is_same in ties:
        one, other = chains.find(first), chains.find(second)
        if not is_same and one != other and one in members and other in members:
            ends = places.get(first, members[one][0]), places.get(second, members[other][0])
            constraints.append(Constraint(*ends, False))
    return list(dict.fromkeys(constraints))


def _advise_alone() -> Advice:
    return Advice(np.zeros(1, dtype=np.int64), np.zeros(1), [])


def _list_pinned(name: Name, state: State) -> set[int]:
    """Return the mentions that no run may move: gold, confirmed, disputed, or tied to a mention of another name."""
    own = dict(name.placings.values_list("pk", "gold"))
    pinned = {mention for mention, gold in own.items() if gold}
    pinned.update(name.outcome.get(CONFIRMED, {}).get("mentions", ()))
    chains = Chains(state.ties)
    ends = [(said.first, said.second, said.is_disputed) for said in state.statements]
    fixed = {chains.find(end) for *two, disputed in ends if disputed or not own.keys() >= set(two) for end in two}
    pinned.update(mention for mention in own if chains.find(mention) in fixed)
    return pinned & state.names.keys() & state.places.keys()


def _bind(state: State, pinned: set[int]) -> tuple[list[Tie], list[int]]:
    """Add to people's ties those that keep the pinned together; return them, and a pinned mention of each cluster."""
    groups = gather(sorted(pinned), obey(state.places, state.ties).__getitem__).values()
    chains = Chains(state.ties)
    return [*state.ties, *(tie for group in groups for tie in chains.span(group))], [group[0] for group in groups]


def _bring_absent(name: Name, state: State, places: Partition) -> Partition:
    """A mention that is linked for now follows its chain, in case it returns."""
    chains = Chains(state.ties)
    homes = {chains.find(mention): cluster for mention, cluster in places.items()}
    own = name.placings.values_list("pk", flat=True)
    return {mention: homes[chains.find(mention)] for mention in own if chains.find(mention) in homes}


def _choose_questions(
    state: State, advice: Advice, mentions: Sequence[int], pinned: set[int]
) -> list[tuple[int, int, float]]:
    said = {frozenset(statement.tie[:2]) for statement in state.statements}
    asked = ((mentions[first], mentions[second], worth) for first, second, worth in advice.questions)
    return [q for q in asked if frozenset(q[:2]) not in said and not pinned.issuperset(q[:2])][:QUESTIONS]


def _ask(evaluation: Evaluation, name: int, questions: Iterable[tuple[int, int, float]]) -> None:
    """Replace the name's open questions, except one that somebody is looking at."""
    waiting = Task.objects.filter(group=name, kind=Pair.KIND, active=True, verdict="")
    waiting.exclude(lease__expires_at__gt=timezone.now()).update(active=False)
    worth = {(first, second): round(-worth * _PLACES_A_MENTION) for first, second, worth in questions}
    rows = zip(worth.values(), add_pairs(evaluation, worth), strict=True)
    update_rows(Task, ["active", "group", "position"], ((True, name, position, pk) for position, pk in rows))
