"""Reasoning about partitions and constraints, with no database. A partition maps each mention to a cluster."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeVar

K = TypeVar("K", bound=Hashable)

Partition = dict[int, int]
"""A cluster below zero is a new one, which has no row yet."""

REACH = 10
"""How many of the following clusters each is said to differ from. That covers every pair of up to 21."""


class Tie(NamedTuple):
    first: int
    second: int
    is_same: bool


class Chains:
    """The sets of mentions that "same" ties together."""

    def __init__(self, ties: Iterable[Tie] = ()) -> None:
        self._parents: dict[int, int] = {}
        for tie in ties:
            if tie.is_same:
                self.join(tie.first, tie.second)

    def find(self, mention: int) -> int:
        parents = self._parents
        while (parent := parents.get(mention, mention)) != mention:
            parents[mention] = parents.get(parent, parent)
            mention = parents[mention]
        return mention

    def join(self, first: int, second: int) -> bool:
        """Return whether they were apart."""
        low, high = sorted((self.find(first), self.find(second)))
        if low != high:
            self._parents[high] = low
        return low != high

    def span(self, mentions: Sequence[int]) -> list[Tie]:
        """Join the mentions to the first; return the ties that this took."""
        return [Tie(mentions[0], other, True) for other in mentions[1:] if self.join(mentions[0], other)]


def gather(mentions: Iterable[int], key: Callable[[int], K]) -> dict[K, list[int]]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[key(mention)].append(mention)
    return dict(groups)


def set_apart(anchors: Sequence[int]) -> list[Tie]:
    """Say that the mentions all differ, in a number of ties that grows only as fast as they do."""
    size = len(anchors)
    ends = {tuple(sorted((at, (at + step) % size))) for at in range(size) for step in range(1, min(size, REACH + 1))}
    return [Tie(anchors[first], anchors[second], False) for first, second in sorted(ends)]


def obey(partition: Mapping[int, int], ties: Sequence[Tie], apart: Sequence[int] = ()) -> Partition:
    """Move as little as will satisfy the ties, and keep the chains of `apart` from sharing a cluster.

    A chain stays whole even where a "different" contradicts it. Of two that must part, the smaller leaves.
    """
    chains, sizes = Chains(ties), Counter(partition.values())
    rivals = defaultdict(set)
    for first, second, is_same in ties:
        if not is_same:
            rivals[chains.find(first)].add(chains.find(second))
            rivals[chains.find(second)].add(chains.find(first))
    lone, claimed = {chains.find(mention) for mention in apart}, set()
    fresh = count(min([0, *sizes]) - 1, -1)
    homes: Partition = {}
    for root, chain in sorted(gather(sorted(partition), chains.find).items(), key=lambda item: -len(item[1])):
        votes = Counter(partition[mention] for mention in chain)
        barred = {homes.get(rival) for rival in rivals.get(root, ())}
        open_ = [home for home in votes if home not in barred and not (root in lone and home in claimed)]
        homes[root] = max(open_, key=lambda home: (votes[home], sizes[home])) if open_ else next(fresh)
        if root in lone:
            claimed.add(homes[root])
    return {mention: homes[chains.find(mention)] for mention in partition}


def inherit(before: Mapping[int, int], labels: Mapping[int, int], pinned: Iterable[int] = ()) -> Partition:
    """Give each new group the id of the old one that it shares most with, or of a `pinned` member, or a new id."""
    shared = Counter((label, before[mention]) for mention, label in labels.items() if mention in before)
    claims = [(labels[mention], before[mention]) for mention in pinned]
    heirs: dict[int, int] = {}
    taken = set()
    for label, old in [*claims, *sorted(shared, key=lambda claim: (-shared[claim], claim[1]))]:
        if label not in heirs and old not in taken:
            heirs[label] = old
            taken.add(old)
    fresh = count(min([0, *before.values()]) - 1, -1)
    heirs |= {label: next(fresh) for label in dict.fromkeys(labels.values()) if label not in heirs}
    return {mention: heirs[label] for mention, label in labels.items()}
