"""Named columns of a matrix, which is the form that the live model takes every feature in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from linking.arrays import Floats, Ints
from validation.pool import Key, find_distinct


class Columns(NamedTuple):
    """A row for each response. Weights pass from one pool to another by these names.

    Responses that are described alike share a row of `patterns`, and `row` says which. Without it each has its own.
    Written out in full, the rows of a million responses would take gigabytes.
    """

    names: list[str]
    patterns: sparse.csr_array | Floats
    row: Ints | None = None

    @property
    def matrix(self) -> sparse.csr_array:
        return sparse.csr_array(self.patterns if self.row is None else self.patterns[self.row])

    def select(self, rows: Ints) -> "Columns":
        return self._replace(row=rows if self.row is None else self.row[rows])

    def square(self) -> "Columns":
        return self._replace(patterns=self.patterns**2)

    def sum_rows(self, weights: Floats) -> Floats:
        """Return `matrix @ weights`."""
        sums = np.asarray(self.patterns @ weights)
        return sums if self.row is None else sums[self.row]

    def sum_columns(self, weights: Floats) -> Floats:
        """Return `weights @ matrix`."""
        shared = weights if self.row is None else np.bincount(self.row, weights, self.patterns.shape[0])
        return np.asarray(shared @ self.patterns)


def measure(values: Mapping[str, ArrayLike]) -> Columns:
    return Columns(list(values), np.array(list(values.values()), dtype=float).T)


def indicate(rows: Iterable[Sequence[str]], *, softened: bool = False) -> Columns:
    """Give each name a column, with 1 in the rows that list it. `softened` gives every row the same length instead."""
    counts: list[int] = []

    def count_names() -> Iterator[Sequence[str]]:
        for row in rows:
            counts.append(len(row))
            yield row

    names, columns = find_distinct(chain.from_iterable(count_names()))
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts) if softened else np.ones(len(columns))
    edges = np.cumsum([0, *counts], dtype=np.int32)
    patterns = sparse.csr_array((values, columns.astype(np.int32), edges), shape=(len(counts), len(names)))
    patterns.sum_duplicates()
    return Columns(names, patterns)


def indicate_cases(cases: Iterable[Key], describe: Callable[[Key], Sequence[str]]) -> Columns:
    """Like `indicate`, with a row for each case. Equal cases are described once."""
    distinct, row = find_distinct(cases)
    return indicate(map(describe, distinct)).select(row)
