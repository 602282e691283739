"""A logistic model that starts from trained weights, and that verdicts can overrule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from linking.arrays import Bools, Floats, Ints
from validation.features.columns import Columns, measure
from validation.live.families import FAMILIES, MEMORY
from validation.live.regression import fit_logistic

Table = Mapping[str, Mapping[str, float]]
"""Weights by family and column name."""

Priors = Sequence[tuple[Bools, Table]]
"""Which responses take which table."""

_TRUST = 0.2
"""How far a whole family's trained weights are expected to grow or shrink together."""

MOST_ROWS = 50_000
"""The verdicts that one fit learns from. Each takes some kilobytes, so of more an even sample is taken."""


@dataclass(frozen=True)
class Fit:
    """`odds` are each response's log-odds, and `doubt` their standard error."""

    odds: Floats
    doubt: Floats
    families: Mapping[str, Columns]
    priors: Priors
    trust: Mapping[str, float]
    corrections: Mapping[str, Floats]

    def split_odds(self) -> Iterator[tuple[str, Floats]]:
        """Yield each family with what it adds to each response's log-odds."""
        for name, columns in self.families.items():
            trained = apply_priors(self.priors, name, columns)
            yield name, self.trust[name] * trained + columns.sum_rows(self.corrections[name])

    def weigh_columns(self) -> dict[str, float]:
        """Return how far a standard deviation of each column moves the log-odds, under the commonest prior."""
        table = max(self.priors, key=lambda prior: int(prior[0].sum()))[1]
        effects: dict[str, float] = {}
        even = np.full(len(self.odds), 1 / len(self.odds))
        for name, columns in self.families.items():
            weights = self.trust[name] * look_up(table, name, columns.names) + self.corrections[name]
            variance = columns.square().sum_columns(even) - columns.sum_columns(even) ** 2
            effects.update(zip(columns.names, (weights * np.sqrt(np.maximum(variance, 0))).tolist(), strict=True))
        return effects


class Learner:
    """The log-odds are a sum over families of `trust * trained weights + corrections`.

    Corrections are learned a column at a time, which is slow for rare words. Trust is one number for a family, so a
    few dozen verdicts can quieten one that does not carry over to this pool.
    """

    def __init__(self, fixed: Mapping[str, Columns], priors: Priors) -> None:
        self._fixed, self._priors = fixed, priors
        shares = (apply_priors(priors, name, columns) for name, columns in fixed.items())
        self._trained = np.fromiter(shares, dtype=(float, (len(priors[0][0]),)), count=len(fixed)).T
        self._weights: Floats | None = None

    def fit(self, recalled: Mapping[str, Floats], rows: Ints, labels: Bools) -> Fit:
        if len(rows) > MOST_ROWS:
            sample = np.linspace(0, len(rows) - 1, MOST_ROWS).astype(np.int64)
            rows, labels = rows[sample], labels[sample]
        families = {**self._fixed, MEMORY: measure(recalled)}
        remembered = apply_priors(self._priors, MEMORY, families[MEMORY])
        offset = self._trained.sum(axis=1) + remembered
        # Centred, so that a change of trust leaves the base rate alone.
        means = np.append(self._trained.mean(axis=0), remembered.mean())
        centred = _TRUST * (np.column_stack([self._trained[rows], remembered[rows]]) - means)
        design = sparse.hstack(
            [
                *(part.select(rows).matrix * FAMILIES[name].live for name, part in families.items()),
                sparse.csr_array(centred),
            ],
            format="csr",
        )
        self._weights = fit_logistic(design, offset[rows], labels, start=self._weights)

        *parts, trust = np.split(self._weights, np.cumsum([len(columns.names) for columns in families.values()]))
        corrections = {name: FAMILIES[name].live * part for name, part in zip(families, parts, strict=True)}
        odds = offset + _TRUST * (self._trained @ trust[:-1] + remembered * trust[-1] - means @ trust)
        for name, columns in families.items():
            odds += columns.sum_rows(corrections[name])
        return Fit(
            odds=odds,
            doubt=self._find_doubt(rows, expit(odds)),
            families=families,
            priors=self._priors,
            trust=dict(zip(families, (1 + _TRUST * trust).tolist(), strict=True)),
            corrections=corrections,
        )

    def _find_doubt(self, rows: Ints, chance: Floats) -> Floats:
        """The Laplace approximation, with the weights taken as independent."""
        curvature, variance = np.zeros(len(chance)), np.zeros(len(chance))
        curvature[rows] = (chance * (1 - chance))[rows]
        for name, columns in self._fixed.items():
            squares = columns.square()
            variance += squares.sum_rows(1 / (FAMILIES[name].live ** -2 + squares.sum_columns(curvature)))
        return np.sqrt(variance)


def look_up(table: Table, family: str, names: Sequence[str]) -> Floats:
    if not (weights := table.get(family)):  # The families that name queries are the widest, and have none.
        return np.zeros(len(names))
    return np.array([weights.get(name, 0.0) for name in names])


def apply_priors(priors: Priors, family: str, columns: Columns) -> Floats:
    parts = [rows * columns.sum_rows(look_up(table, family, columns.names)) for rows, table in priors]
    return np.asarray(np.sum(parts, axis=0))
