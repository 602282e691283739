"""Turns a name from the catalogue into a strategy, with shipped or newly trained weights."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

from validation.pool import Pool
from validation.strategies.catalogue import STRATEGIES, TRAINERS
from validation.strategies.contract import Example, Setup, Strategy, Weights


def build_strategy(name: str, pool: Pool, setup: Setup) -> Strategy:
    strategy: Strategy = resolve_name(STRATEGIES[name].builder)(pool, setup)
    return strategy


def train_weights(model: str, examples: Sequence[Example]) -> Weights:
    """Train from the examples alone. Nothing of the shipped weights enters."""
    return {**resolve_name(TRAINERS[model])(examples), "pools": [pool.checksum for pool, _ in examples]}


@cache
def load_shipped_weights(model: str) -> Weights:
    weights: Weights = json.loads(files("validation").joinpath(f"data/{model}.json").read_bytes())
    return weights


def choose_weights(name: str, examples: Sequence[Example] = ()) -> Weights | None:
    """Return what a strategy needs: weights trained on the examples, or the shipped ones if there are no examples."""
    if model := STRATEGIES[name].model:
        return train_weights(model, examples) if examples else load_shipped_weights(model)
    return None


def has_seen(weights: Weights | None, pool: Pool) -> bool:
    """Tell whether the weights were trained on this very pool, so that a result on it would flatter them."""
    return weights is not None and pool.checksum in weights["pools"]
