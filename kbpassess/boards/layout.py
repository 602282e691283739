"""Chooses what a board shows, so that a name with thousands of mentions makes a page of ordinary size."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kbpassess.clusters.boards import Column, Member

DOUBTFUL = 0.25
"""The chance of being misplaced from which a mention is marked."""

SUREST_SHOWN = 3
MEMBERS_SHOWN = 8
COLUMNS_SHOWN = 48
STEP = 24
"""How many more members, or columns, each request shows."""

COLUMNS = "columns"
"""Stands where a cluster's id would, to ask for more columns."""


class Shown(NamedTuple):
    """A cluster, and the members to draw, each with whether it is doubtful."""

    cluster: Column
    members: list[tuple[Member, bool]]
    hidden: int
    hidden_doubtful: int


def choose_shown(clusters: Sequence[Column], *, more: Iterable[str], moved: Collection[str]) -> list[Shown]:
    """`more` has a cluster's id once for each request to see more of it. The `moved` mentions are always shown."""
    requests = Counter(more)
    most = COLUMNS_SHOWN + STEP * requests[COLUMNS]
    return [
        _choose_members(cluster, MEMBERS_SHOWN + STEP * requests[cluster.id], moved)
        for place, cluster in enumerate(clusters)
        if place < most or any(str(member.mention.pk) in moved for member in cluster.members)
    ]


def _choose_members(cluster: Column, most: int, moved: Collection[str]) -> Shown:
    """The surest few say who the cluster is. The rest of the room goes to those likeliest to be misplaced."""
    members = cluster.members
    ordered = members[:SUREST_SHOWN] + sorted(members[SUREST_SHOWN:], key=lambda member: -member.doubt)
    shown = ordered[:most] + [member for member in ordered[most:] if str(member.mention.pk) in moved]
    marked = [(member, member.doubt >= DOUBTFUL) for member in shown]
    doubtful = sum(member.doubt >= DOUBTFUL for member in members)
    return Shown(cluster, marked, len(members) - len(shown), doubtful - sum(mark for _, mark in marked))
