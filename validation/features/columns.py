"""Named columns of a sparse matrix, which is the form that the live model takes every feature in."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from linking.arrays import Ints


class Columns(NamedTuple):
    """A row for each response. Weights pass from one pool to another by these names."""

    names: list[str]
    matrix: sparse.csr_array

    def select(self, rows: Ints) -> "Columns":
        return Columns(self.names, self.matrix[rows])


def measure(values: Mapping[str, ArrayLike]) -> Columns:
    return Columns(list(values), sparse.csr_array(np.array(list(values.values()), dtype=float).T))


def indicate(rows: Iterable[Sequence[str]], *, softened: bool = False) -> Columns:
    """Give each name a column, with 1 in the rows that list it. `softened` gives every row the same length instead."""
    numbers: dict[str, int] = {}
    columns, edges = [], [0]
    for names in rows:
        columns += [numbers.setdefault(name, len(numbers)) for name in names]
        edges.append(len(columns))
    counts = np.diff(edges)
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts) if softened else np.ones(len(columns))
    shape = len(counts), len(numbers)
    return Columns(list(numbers), sparse.csr_array((values, np.array(columns, dtype=np.int32), edges), shape=shape))
