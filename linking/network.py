"""Small neural networks that score choices which exclude one another, kept as plain data.

scikit-learn's networks score rows one by one, and cannot be trained under a softmax over a mention's candidates.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from linking.arrays import Bools, Floats, Ints

_NETWORKS, _HIDDEN = 3, 48
_STEPS, _BATCH, _RATE = 1000, 128, 0.006
_DROPOUT, _DECAY = 0.25, 0.003


def soften(group: Ints, odds: Floats) -> Floats:
    """Turn log-odds into chances within each group, where "none of these" is a further choice with log-odds 0."""
    weight = np.exp(odds.clip(max=30))
    return np.asarray(weight / (1 + np.bincount(group, weight)[group]))


def train_networks(features: Mapping[str, Floats], group: Ints, labels: Bools) -> dict[str, Any]:
    table = np.array(list(features.values()), dtype=np.float32).T
    centre, spread = table.mean(axis=0), table.std(axis=0) + 0.02
    inputs = _standardise(table, centre, spread)
    networks = [_train(inputs, group, labels, np.random.default_rng(seed)) for seed in range(_NETWORKS)]
    return {
        "names": list(features),
        "centre": _export(centre),
        "spread": _export(spread),
        "networks": [list(map(_export, network)) for network in networks],
    }


def apply_networks(model: Mapping[str, Any], features: Mapping[str, Floats]) -> Floats:
    """Return the mean of the networks' log-odds."""
    table = np.array([features[name] for name in model["names"]], dtype=np.float64).T
    inputs = _standardise(table, np.array(model["centre"]), np.array(model["spread"]))
    return np.asarray(np.mean([_forward(list(map(np.array, net)), inputs)[1] for net in model["networks"]], axis=0))


def _standardise(table: Floats, centre: Floats, spread: Floats) -> Floats:
    return ((table - centre) / spread).clip(-5, 5)


def _forward(network: list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    to_hidden, hidden_bias, from_hidden, direct, bias = network
    hidden = np.maximum(inputs @ to_hidden + hidden_bias, 0)
    return hidden, hidden @ from_hidden + inputs @ direct + bias


def _train(inputs: Floats, group: Ints, labels: Bools, random: np.random.Generator) -> list[Floats]:
    """Adam on batches of whole groups, with dropout on the inputs and a rate that falls to nothing."""
    width, groups = inputs.shape[1], np.unique(group)
    starts = (
        random.normal(0, 0.05, (width, _HIDDEN)),
        np.zeros(_HIDDEN),
        random.normal(0, 0.05, _HIDDEN),
        np.zeros(width),
        [-4],
    )
    network: list[Floats] = [np.array(start, dtype=np.float32) for start in starts]
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    for step in range(1, _STEPS + 1):
        rows = np.flatnonzero(np.isin(group, random.choice(groups, _BATCH), kind="table"))
        batch = inputs[rows] * (random.random((len(rows), width), dtype=np.float32) > _DROPOUT) / (1 - _DROPOUT)
        hidden, odds = _forward(network, batch)
        error = ((soften(group[rows], odds) - labels[rows]) / _BATCH).astype(np.float32)
        back = np.outer(error, network[2]) * (hidden > 0)
        slopes = batch.T @ back, back.sum(axis=0), hidden.T @ error, batch.T @ error, error.sum()
        for part, slope, mean, square, decays in zip(network, slopes, means, squares, (1, 0, 1, 1, 0), strict=True):
            slope = slope + _DECAY * decays * part
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return network


def _export(values: Floats) -> Any:
    return values.astype(float).round(3).tolist()
