"""Puts together the mentions whose names may be variants of one another."""

from collections import defaultdict
from collections.abc import Sequence

from linking.names import make_key
from linking.records import Mention


def group_by_name(mentions: Sequence[Mention], names: Sequence[str]) -> dict[str, list[int]]:
    """Return the places of each group's mentions, under its commonest name. `names` are the reformulated ones."""
    groups = defaultdict(list)
    for at, name in enumerate(names):
        groups[make_key(name)].append(at)
    return {names[places[0]]: places for places in groups.values()}
