"""Reads the judged pools that the validator's benchmarks share."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from kbpassess.formats.collection import read_collection
from validation.collection import Collection
from validation.strategies.contract import Example


def read_pools(path: Path) -> dict[str, Collection]:
    pools = {runs.parent.name: read_collection(runs.parent) for runs in sorted(path.glob("*/runs"))}
    if len(pools) < 2:
        raise click.ClickException(f"There are fewer than two pools under {path}.")
    return pools


def leave_one_out(pools: Mapping[str, Collection]) -> Iterator[tuple[str, Collection, list[Example]]]:
    """Yield each pool, by name, with the others as examples to train on."""
    for name, collection in pools.items():
        yield name, collection, [(other.pool, other.judgments) for other in pools.values() if other is not collection]
