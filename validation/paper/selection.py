"""Logistic regression with features chosen stepwise by AIC and 10-fold cross-validation (section 5.3).

The paper does not say how the two combine. Here AIC picks each step, and the step is taken only if it also lowers the
cross-validated deviance.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from linking.arrays import Bools, Floats, Ints

INTERCEPT = "intercept"

_FOLDS = 10
_ALIKE = 2.0
"""AICs that differ by less than this are "approximately the same"."""
_RIDGE = 0.05
"""Keeps a weight finite where a feature separates the classes, as a gazetteer often does."""


class Selection(NamedTuple):
    """`held_out` is each row's log-odds from the folds that did not hold it."""

    weights: dict[str, float]
    held_out: Floats


class _Model(NamedTuple):
    columns: list[int]
    weights: Floats
    aic: float


def measure_deviance(log_odds: Floats, labels: Bools) -> float:
    return float(-2 * log_expit(np.where(labels, log_odds, -log_odds)).sum())


def fit_dense(design: Floats, labels: Bools, start: Floats, offset: Floats | float = 0.0) -> Floats:
    """Fit by Newton's method. Selection makes thousands of tiny fits, which a library's overhead would swamp."""

    def find_loss(weights: Floats) -> float:
        return measure_deviance(offset + design @ weights, labels) + _RIDGE * float(weights @ weights)

    weights, loss, ridge = start, find_loss(start), _RIDGE * np.eye(len(start))
    while True:
        chance = expit(offset + design @ weights)
        gradient = (labels - chance) @ design - _RIDGE * weights
        step = np.linalg.solve((design.T * (chance * (1 - chance))) @ design + ridge, gradient)
        if step @ gradient < 0.01:
            return np.asarray(weights + step)
        while (lower := find_loss(weights + step)) > loss:
            step /= 2
        weights, loss = weights + step, lower


def select_model(features: Mapping[str, Floats], labels: Bools, groups: Ints, votes: Collection[str]) -> Selection:
    """Add or drop one feature at a time. Rows of one group share a fold. `votes` names the voting features."""
    names = [INTERCEPT, *(name for name, column in features.items() if np.ptp(column))]
    design = np.array([np.ones(len(labels)), *(features[name] for name in names[1:])]).T
    groups = np.unique(groups, return_inverse=True)[1]
    folds = (groups if groups.max() >= _FOLDS - 1 else np.arange(len(labels))) % _FOLDS

    model = _fit(design, labels, [0], np.zeros(len(names)))
    held_out = _cross_validate(design, labels, folds, model)
    while True:
        neighbours = _list_neighbours(design, labels, model)
        for step in (neighbour for neighbour in neighbours if neighbour.aic < model.aic):
            trial = _cross_validate(design, labels, folds, step)
            if measure_deviance(trial, labels) < measure_deviance(held_out, labels):
                model, held_out = step, trial
                break
        else:
            break

    # The authors' one exception: a lone voting feature gives way to a larger model that is about as good.
    if len(model.columns) == 2 and names[model.columns[1]] in votes:
        larger = [other for other in neighbours if len(other.columns) > 2 and other.aic < model.aic + _ALIKE]
        if larger:
            model, held_out = larger[0], _cross_validate(design, labels, folds, larger[0])
    return Selection({names[column]: round(float(model.weights[column]), 4) for column in model.columns}, held_out)


def _fit(design: Floats, labels: Bools, columns: list[int], start: Floats) -> _Model:
    chosen, weights = design[:, columns], np.zeros(design.shape[1])
    weights[columns] = fit_dense(chosen, labels, start[columns])
    return _Model(columns, weights, measure_deviance(chosen @ weights[columns], labels) + 2 * len(columns))


def _list_neighbours(design: Floats, labels: Bools, model: _Model) -> list[_Model]:
    """Return the models with one feature more or fewer, the lowest AIC first."""
    choices = (sorted(set(model.columns) ^ {column}) for column in range(1, design.shape[1]))
    return sorted((_fit(design, labels, columns, model.weights) for columns in choices), key=lambda other: other.aic)


def _cross_validate(design: Floats, labels: Bools, folds: Ints, model: _Model) -> Floats:
    chosen, held_out = design[:, model.columns], np.zeros(len(labels))
    for fold in range(_FOLDS):
        out = folds == fold
        held_out[out] = chosen[out] @ fit_dense(chosen[~out], labels[~out], model.weights[model.columns])
    return held_out
