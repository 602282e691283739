"""Count the judgments that each strategy needs to find 90% of a pool's classes, trained on the other pools.

PATH is a folder of two or more judged evaluation folders.
"""

from collections.abc import Collection as Names
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click

from benchmarks.commands import pools_argument, run_command
from benchmarks.pools import leave_one_out, read_pools
from validation.collection import Collection
from validation.live.families import FAMILIES, MEMORY, SECOND_LOOK
from validation.live.training import UNTRAINED
from validation.replay import replay
from validation.strategies.building import choose_weights
from validation.strategies.catalogue import DEFAULT, STRATEGIES
from validation.strategies.contract import Setup, Weights

SHARE = 0.9

_trained: dict[object, Weights] = {}

ABLATIONS = {
    "the trees": [SECOND_LOOK],
    "votes and rival answers": ["votes", "rivals"],
    "run quality, identity and confidence": ["run signs", "run", "team by slot", "confidence", "team confidence"],
    "filler type and spelling": ["type", "edges", "likeness", "filler words"],
    "consistency across slots": ["other uses", "consistency"],
    "entity position in the text": ["missing", "position", "position by slot"],
    "keywords and wording": ["keywords", "neighbours", "words"],
    "offsets and source": ["offsets", "source"],
    "memory of related verdicts, and novelty": [MEMORY, "query", "kit"],
}


@click.command(help=__doc__)
@pools_argument
@click.option("--ablate", is_flag=True, help="Also take away each part of the live model in turn.")
def main(path: Path, ablate: bool) -> None:
    pools = read_pools(path)
    click.echo("\t".join(["strategy", *pools]))
    for name in STRATEGIES:
        report(name, measure(pools, name))
    report("live, no documents", measure(pools, DEFAULT, documents=False))
    report("live, no training", measure(pools, DEFAULT, trained=False))
    report("live, neither", measure(pools, DEFAULT, documents=False, trained=False))
    if ablate:
        for label, families in ABLATIONS.items():
            with patch.dict(FAMILIES, {name: FAMILIES[name]._replace(trained=0, live=0) for name in families}):
                report(f"live without {label}", measure(pools, DEFAULT, silenced=families))
        with (
            patch.dict(FAMILIES, {name: f._replace(live=0) for name, f in FAMILIES.items()}),
            patch("validation.live.learner._TRUST", 0),
        ):
            report("live without refitting", measure(pools, DEFAULT))
        with patch("validation.live.strategy._OPTIMISM", 0):
            report("live without exploring", measure(pools, DEFAULT))
    report("seconds for the replay command, training included", [time_command(path, name, pools) for name in pools])


def measure(
    pools: Mapping[str, Collection],
    name: str,
    *,
    documents: bool = True,
    trained: bool = True,
    silenced: Names[str] = (),
) -> list[object]:
    efforts: list[object] = []
    for _, collection, examples in leave_one_out(pools):
        model = (STRATEGIES[name].model, collection.pool.checksum, tuple(silenced))
        if model not in _trained:
            _trained[model] = choose_weights(name, examples) or {}
        weights = dict(_trained[model]) if trained else {}
        for part in ("text", "novelty") if silenced else ():
            weights[part] = {family: table for family, table in weights[part].items() if family not in silenced}
        if silenced:  # The trees read every family, so they would bring back what was taken away.
            weights["trees"] = UNTRAINED["trees"]
        held_out = collection if documents else replace(collection, documents={})
        efforts.append(replay(held_out, name, Setup(weights or None), until=SHARE).effort(SHARE))
    return efforts


def time_command(path: Path, name: str, pools: Names[str]) -> str:
    training = [argument for other in pools if other != name for argument in ("--train", path / other)]
    return f"{run_command('replay', path / name, *training).seconds:.1f}"


def report(label: str, figures: list[object]) -> None:
    click.echo("\t".join([label, *map(str, figures)]))


if __name__ == "__main__":
    main()
