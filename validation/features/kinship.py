"""Which answers of a kit are spelled alike, and so may be one fact."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linking.arrays import Bools, Floats, Ints
from linking.names import is_normalised_date, list_words, make_acronym
from linking.places import identify_country
from validation.features.columns import indicate
from validation.pool import Pool

_COMMON = 100
"""A word in more answers of one kit than this says nothing, and would pair them all."""


class Kinship(NamedTuple):
    """Each pair of related answers, both ways round. `kinds` tells for each pair how `other` relates to `answer`."""

    size: int
    answer: Ints
    other: Ints
    kinds: dict[str, Bools]

    def find_most(self, kind: str, values: Floats, default: float) -> Floats:
        """Return for each answer the greatest value among its relatives of one kind."""
        most = np.full(self.size, default, dtype=float)
        np.maximum.at(most, self.answer[self.kinds[kind]], values[self.other[self.kinds[kind]]])
        return most


def relate_answers(pool: Pool) -> Kinship:
    first = np.unique(pool.answer, return_index=True)[1]
    fillers = [(kit, pool.responses[i].filler) for i, kit in zip(first.tolist(), pool.kit[first].tolist(), strict=True)]
    shorten = lru_cache(maxsize=1 << 16)(make_acronym)
    acronyms = {(kit, shorten(filler)): filler for kit, filler in fillers}
    spelled_out = ((kit, acronyms.get((kit, "".join(list_words(f))), f) if f.isupper() else f) for kit, f in fillers)
    words = indicate([f"{kit} {word}" for word in _list_parts(filler)] for kit, filler in spelled_out).matrix
    lengths = words.sum(axis=1)
    telling = words[:, np.flatnonzero(words.sum(axis=0) <= _COMMON)]
    pairs = (telling @ telling.T).tocoo()
    apart = pairs.row != pairs.col
    answer, other, shared = pairs.row[apart], pairs.col[apart], pairs.data[apart]
    within, around = shared == lengths[answer], shared == lengths[other]
    kinds = {
        "an equivalent filler": within & around,
        "a longer form": within & ~around,
        "a shorter form": around & ~within,
        "an overlapping filler": ~within & ~around,
    }
    return Kinship(len(first), answer, other, kinds)


@lru_cache(maxsize=1 << 16)
def _list_parts(filler: str) -> list[str]:
    if is_normalised_date(filler):
        return [filler[:stop] for stop in (4, 7, 10) if filler[stop - 1].isdigit()]
    return [country] if (country := identify_country(filler)) else sorted(set(list_words(filler)))
