"""Train the validators' shipped weights on every pool under PATH, and write them into validation/data.

Run it with the `parse` extra and its model in place, or the paper's validator ships without its parsing weights.
"""

import json
from pathlib import Path

import click

import validation
from benchmarks.commands import pools_argument
from benchmarks.pools import read_pools
from validation.strategies.building import train_weights
from validation.strategies.catalogue import TRAINERS


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    examples = [(collection.pool, collection.judgments) for collection in read_pools(path).values()]
    for model in TRAINERS:
        target = Path(validation.__file__).parent / "data" / f"{model}.json"
        text = json.dumps(train_weights(model, examples), ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        target.write_text(text + "\n", encoding="utf-8")
        click.echo(f"{target}\t{target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
