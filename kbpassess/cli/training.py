"""The `--train` option of `replay` and `validate`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.terminal import EXISTING, warn
from kbpassess.errors import Refusal
from validation.strategies.catalogue import STRATEGIES

if TYPE_CHECKING:
    from validation.pool import Pool
    from validation.strategies.contract import Example, Weights

train_option = click.option(
    "--train",
    type=EXISTING,
    multiple=True,
    metavar="FOLDER",
    help="Train from scratch on this judged evaluation, in place of the shipped weights. May be repeated.",
)


def prepare_weights(names: Sequence[str], folders: Sequence[Path], pool: Pool) -> dict[str, Weights | None]:
    """Return each strategy's weights for use on `pool`. Strategies that share a model train it once."""
    from validation.strategies.building import choose_weights

    examples = [_read_example(folder, pool) for folder in dict.fromkeys(folders)]
    users = {STRATEGIES[name].model: name for name in names}
    if examples and not any(users):
        warn("No chosen strategy uses a trained model, so --train changes nothing.")
    weights = {model: choose_weights(name, examples) for model, name in users.items()}
    return {name: weights[STRATEGIES[name].model] for name in names}


def _read_example(folder: Path, target: Pool) -> Example:
    from kbpassess.formats.collection import read_collection

    collection = read_collection(folder)
    if collection.pool.checksum == target.checksum:
        raise Refusal(f"{folder} holds the very pool under test, whose key the model must not see. Train on another.")
    if not collection.judgments.sequence:
        raise Refusal(f"The key in {folder} judges none of its runs' responses, so there is nothing to train on.")
    return collection.pool, collection.judgments
