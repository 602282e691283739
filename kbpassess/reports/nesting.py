"""Shapes a Cold Start key: hop-1 classes under their parents' classes, and no row without its parent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from validation.hops import count_hops, find_root, name_child
from validation.records import KeyRow


def nest_rows(rows: Iterable[KeyRow]) -> list[KeyRow]:
    """Return the rows that the key can hold, hop 0 first.

    A classed row needs a parent of its `parent_class`. A wrong one needs only a parent, however that was judged.
    """
    hops: tuple[list[KeyRow], list[KeyRow]] = [], []
    for row in rows:
        hops[count_hops(row.response.query)].append(row)
    parents = defaultdict(set)
    for row in hops[0]:
        parents[name_child(row.response)].add(row.eclass)
    children = [
        row if row.eclass else replace(row, parent_class=0)
        for row in hops[1]
        if (classes := parents.get(row.response.query)) and (not row.eclass or row.parent_class in classes - {0})
    ]
    return _agree_on_mentions([*hops[0], *_renumber(children)])


def name_class(row: KeyRow) -> str:
    """Return a name that the members of a class share, in any year, and no other row of the key."""
    query, slot = row.response.pair
    if row.parent_class:
        return f"{find_root(query)}:{slot}:{row.parent_class}:{row.eclass}"
    return f"{query}:{slot}:{row.eclass}"


def _renumber(children: list[KeyRow]) -> Iterable[KeyRow]:
    """Classes are numbered through the whole kit here, and from 1 under each parent class in a key."""
    numbers: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    for row in sorted(children, key=lambda row: row.eclass):
        under = numbers[_name_family(row)]
        under.setdefault(row.eclass, len(under) + 1 if row.eclass else 0)
    return (replace(row, eclass=numbers[_name_family(row)][row.eclass]) for row in children)


def _agree_on_mentions(rows: list[KeyRow]) -> list[KeyRow]:
    """An imported class keeps its mention type while all its members still give it. Otherwise the writer derives it."""
    given = defaultdict(set)
    for row in rows:
        given[name_class(row)].add(row.class_mention)
    return [row if len(given[name_class(row)]) == 1 else replace(row, class_mention="") for row in rows]


def _name_family(row: KeyRow) -> tuple[str, int]:
    return find_root(row.response.query), row.parent_class
