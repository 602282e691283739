"""Finds where what people have said cannot all be true."""

from collections import defaultdict, deque
from typing import NamedTuple

from kbpassess.clusters.partitions import Chains
from kbpassess.clusters.state import State, Statement


class Clash(NamedTuple):
    """People disagree on `statement`; or, if there is a `chain`, it says "different" of the ends of those "same"."""

    statement: Statement
    chain: list[Statement]

    @property
    def is_contradiction(self) -> bool:
        return bool(self.chain)

    @property
    def statements(self) -> list[Statement]:
        return [self.statement, *self.chain]


def list_open(state: State) -> list[Statement]:
    """Return the disputed and the contradicted statements. One about a mention that has left NIL is moot."""
    chains = Chains(state.ties)
    return [
        said
        for said in state.statements
        if said.first in state.names or said.second in state.names
        if said.is_disputed or (not said.tie.is_same and chains.find(said.first) == chains.find(said.second))
    ]


def explain_clashes(state: State, most: int) -> list[Clash]:
    steps = defaultdict(list)
    for said in state.statements:
        if said.tie.is_same and not said.is_disputed:
            steps[said.first].append((said.second, said))
            steps[said.second].append((said.first, said))
    return [Clash(said, [] if said.is_disputed else _trace(steps, said)) for said in list_open(state)[:most]]


def _trace(steps: dict[int, list[tuple[int, Statement]]], ends: Statement) -> list[Statement]:
    """Return the shortest chain from the first mention to the second."""
    onward: dict[int, tuple[int, Statement]] = {}
    waiting = deque([ends.second])
    while ends.first not in onward:
        here = waiting.popleft()
        for there, said in steps[here]:
            if there not in onward:
                onward[there] = here, said
                waiting.append(there)
    chain, at = [], ends.first
    while at != ends.second:
        at, said = onward[at]
        chain.append(said)
    return chain
