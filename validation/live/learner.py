"""A logistic model that starts from trained weights, and that verdicts can overrule."""

from collections.abc import Mapping, Sequence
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


@dataclass(frozen=True)
class Fit:
    """`odds` are each response's log-odds, and `doubt` their standard error."""

    odds: Floats
    doubt: Floats
    families: Mapping[str, Columns]
    priors: Priors
    trust: Mapping[str, float]
    corrections: Mapping[str, Floats]

    def split_odds(self) -> dict[str, Floats]:
        """Return what each family adds to each response's log-odds."""
        return {
            name: self.trust[name] * apply_priors(self.priors, name, columns) + columns.matrix @ self.corrections[name]
            for name, columns in self.families.items()
        }

    def weigh_columns(self) -> dict[str, float]:
        """Return how far a standard deviation of each column moves the log-odds, under the commonest prior."""
        table = max(self.priors, key=lambda prior: int(prior[0].sum()))[1]
        effects: dict[str, float] = {}
        for name, (names, matrix) in self.families.items():
            weights = self.trust[name] * look_up(table, name, names) + self.corrections[name]
            variance = matrix.power(2).mean(axis=0) - matrix.mean(axis=0) ** 2
            effects.update(zip(names, (weights * np.sqrt(np.maximum(variance, 0))).tolist(), strict=True))
        return effects


class Learner:
    """The log-odds are a sum over families of `trust * trained weights + corrections`.

    Corrections are learned a column at a time, which is slow for rare words. Trust is one number for a family, so a
    few dozen verdicts can quieten one that does not carry over to this pool.
    """

    def __init__(self, fixed: Mapping[str, Columns], priors: Priors) -> None:
        self._fixed, self._priors = fixed, priors
        scaled = [columns.matrix * FAMILIES[name].live for name, columns in fixed.items()]
        self._design = sparse.hstack(scaled, format="csr")
        self._squares = self._design.power(2)
        self._trained = [apply_priors(priors, name, columns) for name, columns in fixed.items()]
        self._weights: Floats | None = None

    def fit(self, recalled: Mapping[str, Floats], rows: Ints, labels: Bools) -> Fit:
        memory = measure(recalled)
        families = {**self._fixed, MEMORY: memory}
        trained = np.column_stack([*self._trained, apply_priors(self._priors, MEMORY, memory)])
        # Centred, so that a change of trust leaves the base rate alone.
        centred = _TRUST * (trained - trained.mean(axis=0))
        scaled, offset = memory.matrix * FAMILIES[MEMORY].live, trained.sum(axis=1)
        design = sparse.hstack([self._design[rows], scaled[rows], sparse.csr_array(centred[rows])], format="csr")
        self._weights = fit_logistic(design, offset[rows], labels, start=self._weights)

        *parts, trust = np.split(self._weights, np.cumsum([len(columns.names) for columns in families.values()]))
        odds = offset + self._design @ np.concatenate(parts[:-1]) + scaled @ parts[-1] + centred @ trust
        return Fit(
            odds=odds,
            doubt=self._find_doubt(rows, expit(odds)),
            families=families,
            priors=self._priors,
            trust=dict(zip(families, (1 + _TRUST * trust).tolist(), strict=True)),
            corrections={name: FAMILIES[name].live * part for name, part in zip(families, parts, strict=True)},
        )

    def _find_doubt(self, rows: Ints, chance: Floats) -> Floats:
        """The Laplace approximation, with the weights taken as independent."""
        curvature = np.zeros(len(chance))
        curvature[rows] = (chance * (1 - chance))[rows]
        return np.asarray(np.sqrt(self._squares @ (1 / (1 + curvature @ self._squares))))


def look_up(table: Table, family: str, names: Sequence[str]) -> Floats:
    weights = table.get(family, {})
    return np.array([weights.get(name, 0.0) for name in names])


def apply_priors(priors: Priors, family: str, columns: Columns) -> Floats:
    parts = [rows * (columns.matrix @ look_up(table, family, columns.names)) for rows, table in priors]
    return np.asarray(np.sum(parts, axis=0))
