"""Puts together the mentions whose names may be variants of one another."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from linking.arrays import Ints
from linking.names import list_words, make_acronym, make_key
from linking.records import Mention

_LONG_ENOUGH_TO_MISSPELL = 10


def group_by_name(mentions: Sequence[Mention], names: Sequence[str]) -> dict[str, list[int]]:
    """Return the places of each group's mentions, under its commonest name. `names` are the reformulated ones."""
    first: dict[str, int] = {}
    pairs = [
        (at, first.setdefault(sign, at))
        for at, (mention, name) in enumerate(zip(mentions, names, strict=True))
        for spelling in {mention.name, name}
        for sign in _list_signs(spelling)
    ]
    groups = defaultdict(list)
    for at, label in enumerate(connect(len(mentions), pairs).tolist()):
        groups[label].append(at)
    return {Counter(mentions[at].name for at in places).most_common(1)[0][0]: places for places in groups.values()}


def connect(size: int, pairs: Sequence[tuple[int, int]]) -> Ints:
    """Number alike the items that a chain of pairs joins."""
    rows, columns = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    graph = sparse.coo_array((np.ones(len(rows)), (rows, columns)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1])


def may_be_one(first: str, second: str) -> bool:
    """Tell whether two names can be one thing's: "I. Varn" and "Ilo K. Varn" can, "Ilo Varn" and "Ada Varn" cannot."""
    short, long = sorted((_split(first), _split(second)), key=len)
    if "".join(short) in (make_acronym(" ".join(long)), "".join(long)):
        return True
    return all(
        any(a.startswith(b) or b.startswith(a) or (len(a) > 3 and OSA.distance(a, b) < 2) for b in long) for a in short
    )


def _split(name: str) -> tuple[str, ...]:
    return list_words(name.replace(".", ". "))


def _list_signs(name: str) -> set[str]:
    """Variants share a sign: the name less small words, spaces or middle initials, or less any one letter."""
    words = list_words(name)
    key = "".join(words) or name
    signs = {make_key(name).replace(" ", "") or name, key}
    if len(words) > 2 and all(len(word) == 1 and word.isalpha() for word in words[1:-1]):
        signs.add(words[0] + words[-1])
    if len(words) > 1 and _LONG_ENOUGH_TO_MISSPELL <= len(key) < 60 and key.isalpha() and min(map(len, words)) > 2:
        signs |= {key[:at] + key[at + 1 :] for at in range(1, len(key) - 1)}
    return signs
