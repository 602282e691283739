"""Turns a change on a board into the few statements that hold it in place."""

from collections.abc import Sequence

from kbpassess.clusters.partitions import Chains, Partition, Tie, gather, inherit
from kbpassess.clusters.state import State

NEW = -1


def plan_move(state: State, mentions: Sequence[int], target: int, *, whole: bool) -> tuple[Partition, list[Tie]]:
    """Return where everything is once the mentions are in `target`, and what the person has thereby said.

    With `whole`, as in a merge, they have spoken for every member of the target, not just for what it stands for.
    """
    moved = set(mentions)
    after = state.places | dict.fromkeys(mentions, target)
    said = _restate(state, after, moved)
    said += _mend(state, after, moved, said)
    chains = Chains(tie for tie in [*state.ties, *said] if after.get(tie.first) == after.get(tie.second))
    hosts = [mention for mention in state.clusters.get(target, []) if mention not in moved]
    said += chains.span([*(hosts if whole else hosts[:1]), *mentions])
    left = {after.get(end) for tie in said if not tie.is_same and moved & set(tie[:2]) for end in tie[:2]}
    for source in sorted({state.places[mention] for mention in mentions} - left - {target}):
        if stayers := [mention for mention in state.clusters[source] if mention not in moved]:
            said.append(Tie(mentions[0], stayers[0], False))
    if target == NEW:
        after |= _leave_id_with_larger(state, after, mentions)
    return after, said


def _restate(state: State, after: Partition, moved: set[int]) -> list[Tie]:
    """Say the opposite of whatever the move goes against. That replaces the person's own word, or clashes."""
    said = []
    for old in state.statements:
        tie = Tie(old.first, old.second, after.get(old.first) == after.get(old.second))
        if moved & {old.first, old.second} and (old.is_disputed or tie != old.tie):
            said.append(tie)
    return said


def _mend(state: State, after: Partition, moved: set[int], restated: list[Tie]) -> list[Tie]:
    """Keep what was known, through a mention that leaves, about those that stay."""
    old = Chains(state.ties)
    kept = Chains(tie for tie in [*state.ties, *restated] if after.get(tie.first) == after.get(tie.second))
    broken = {old.find(mention) for mention in moved}
    remains = gather((m for m in sorted(after) if m not in moved and old.find(m) in broken), old.find)
    said = [tie for chain in remains.values() for tie in kept.span(chain)]
    heirs = {mention: remains.get(old.find(mention), [mention])[0] for mention in moved}
    for first, second, is_same in state.ties:
        heir = Tie(heirs.get(first, first), heirs.get(second, second), False)
        if not is_same and heir[:2] != (first, second) and after.get(heir.first) != after.get(heir.second):
            said.append(heir)
    return said


def _leave_id_with_larger(state: State, after: Partition, mentions: Sequence[int]) -> Partition:
    sources = sorted({state.places[mention] for mention in mentions})
    members = [mention for source in sources for mention in state.clusters[source]]
    stayers_first = sorted(members, key=lambda mention: after[mention] == NEW)
    return inherit(state.places, {mention: after[mention] for mention in stayers_first})
