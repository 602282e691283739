"""Validate each pool with a model trained on the others, and hold the merged run against the best single run.

PATH is a folder of two or more judged evaluation folders.
"""

from dataclasses import replace
from pathlib import Path

import click

from benchmarks.commands import pools_argument
from benchmarks.pools import leave_one_out, read_pools
from validation.filter_effects import measure_effects
from validation.filtering import filter_pool
from validation.strategies.building import choose_weights
from validation.strategies.catalogue import DEFAULT, STRATEGIES
from validation.strategies.contract import Setup

TARGET = 0.10


@click.command(help=__doc__)
@pools_argument
@click.option("--strategy", type=click.Choice([n for n, r in STRATEGIES.items() if not r.is_oracle]), default=DEFAULT)
def main(path: Path, strategy: str) -> None:
    pools = read_pools(path)
    click.echo("pool\tdocuments\tinput_f1\tfilter_f1\tmean_f1_before\tmean_f1_after\tbest_f1\tmerged_f1\tgain")
    missed = []
    for name, collection, examples in leave_one_out(pools):
        weights = choose_weights(strategy, examples)
        for documents, held_out in {"yes": collection, "no": replace(collection, documents={})}.items():
            effects = measure_effects(held_out, filter_pool(held_out.pool, strategy, Setup(weights)))
            first, *_, last = effects.stages.values()
            figures = first.f1, last.f1, *effects.mean_f1, effects.before[effects.best_run].f1, effects.merged.f1
            gain = effects.gain or 0.0
            click.echo("\t".join([name, documents, *(f"{figure:.3f}" for figure in figures), f"{gain:+.1%}"]))
            if held_out is collection and gain < TARGET:
                missed.append(name)
    if missed:
        raise click.ClickException(f"The merged run is less than {TARGET:.0%} ahead on {', '.join(missed)}.")


if __name__ == "__main__":
    main()
