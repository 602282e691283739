"""What changed from one key to another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from kbpassess.releases.entries import Entry

_COMPANIONS_NAMED = 3


class Change(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    VERDICT = "verdict"
    CLASS = "class"


class Difference(NamedTuple):
    change: Change
    query: str
    slot: str
    text: str
    citation: str
    before: str
    after: str


def compare_keys(old: Sequence[Entry], new: Sequence[Entry]) -> list[Difference]:
    """Return the differences in the order of the items. Renumbering a class, or adding a row to it, moves nothing."""
    before, after = {entry.item: entry for entry in old}, {entry.item: entry for entry in new}
    kept = [(entry, after[item]) for item, entry in before.items() if item in after]
    differences = [
        *(_note(Change.ADDED, entry, "", entry.verdict) for entry in new if entry.item not in before),
        *(_note(Change.REMOVED, entry, entry.verdict, "") for entry in old if entry.item not in after),
        *_compare_verdicts(kept),
        *_compare_groups([(was, now) for was, now in kept if was.group and now.group]),
    ]
    return sorted(differences, key=lambda difference: difference[1:5])


def _note(change: Change, entry: Entry, before: str, after: str) -> Difference:
    return Difference(change, entry.query, entry.slot, entry.text, entry.citation, before, after)


def _compare_verdicts(kept: Iterable[tuple[Entry, Entry]]) -> Iterator[Difference]:
    for was, now in kept:
        if was.verdict != now.verdict:
            yield _note(Change.VERDICT, now, was.verdict, now.verdict)
        elif was.detail != now.detail:
            yield _note(Change.VERDICT, now, f"{was.verdict} ({was.detail})", f"{now.verdict} ({now.detail})")


def _compare_groups(grouped: Sequence[tuple[Entry, Entry]]) -> Iterator[Difference]:
    """Pair old groups with new ones, largest overlap first. A row has moved if its two groups are not a pair."""
    overlaps = Counter((was.group, now.group) for was, now in grouped)
    successors: dict[str, str] = {}
    taken = set()
    for old, new in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair[0] != pair[1], pair)):
        if old not in successors and new not in taken:
            successors[old] = new
            taken.add(new)
    old_members, new_members = _gather(was for was, _ in grouped), _gather(now for _, now in grouped)
    for was, now in grouped:
        if successors.get(was.group) != now.group:
            yield _note(Change.CLASS, now, _name_company(was, old_members), _name_company(now, new_members))


def _gather(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    members = defaultdict(list)
    for entry in entries:
        members[entry.group].append(entry)
    return members


def _name_company(entry: Entry, members: dict[str, list[Entry]]) -> str:
    """Numbers mean nothing from one key to the next, so a group is described by its other members."""
    group = members[entry.group]
    named = [f"“{other.text}”" for other in islice((m for m in group if m is not entry), _COMPANIONS_NAMED)]
    more = len(group) - 1 - len(named)
    return f"with {', '.join(named)}{f' and {more:,} more' if more else ''}" if named else "alone"
