"""Train the clustering methods from scratch on PATH/train, and write their models into linking/data/clusterers."""

import json
from pathlib import Path

import click

import linking
from benchmarks.commands import pools_argument
from kbpassess.formats.links.linking_set import read_linking
from linking.clustering.catalogue import METHODS
from linking.clustering.running import train_clusterer

TRAINERS = {recipe.model: name for name, recipe in METHODS.items() if recipe.model}
"""A method that makes each model."""


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    train = read_linking(path / "train", needs_gold=True)
    for model, method in TRAINERS.items():
        weights = train_clusterer(train.mentions, train.documents, train.gold, method=method, from_scratch=True)
        target = Path(linking.__file__).parent / "data" / "clusterers" / f"{model}.json"
        target.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
        click.echo(f"{target}\t{target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
