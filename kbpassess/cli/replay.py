"""The `replay` command."""

from pathlib import Path

import click

from kbpassess.cli.terminal import EXISTING, OUTPUT, show_progress, warn, write_output
from kbpassess.cli.training import prepare_weights, train_option
from validation.strategies.catalogue import DEFAULT, STRATEGIES, Aim


@click.command()
@click.argument("folder", type=EXISTING)
@click.option(
    "--strategy",
    "names",
    type=click.Choice(list(STRATEGIES)),
    multiple=True,
    default=[DEFAULT],
    help=f"How to order the pool; {DEFAULT} unless given. Repeat it to compare several.",
)
@train_option
@click.option("--served", type=OUTPUT, help="Write one key row for each judgment made, in order.")
@click.option("--chart", type=OUTPUT, metavar="FILE.svg", help="Draw the classes found against the judgments made.")
@click.option("--audit", is_flag=True, help="Mix in the audit's random sample, and count its judgments apart.")
@click.option(
    "--aim",
    type=click.Choice([aim.value for aim in Aim]),
    default=Aim.AUTOMATIC.value,
    show_default=True,
    help="What the live strategy orders for: new classes, sharper scores, or one and then the other.",
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Seed the random choices.")
@click.option("--without-documents", is_flag=True, help="Leave out the documents of FOLDER.")
def replay(
    folder: Path,
    names: tuple[str, ...],
    train: tuple[Path, ...],
    served: Path | None,
    chart: Path | None,
    audit: bool,
    aim: str,
    seed: int,
    without_documents: bool,
) -> None:
    """Judge the pool in FOLDER from its key, and count the effort.

    A strategy sees each verdict only after serving its response. Standard output gets TSV: the judgments made until
    50, 80, 90 and 95% of the classes that any run reached were found.
    """
    if served and len(set(names)) > 1:
        raise click.UsageError("--served records one order, so give one --strategy.")
    from kbpassess.formats.collection import read_collection
    from kbpassess.formats.keys import write_key
    from kbpassess.replays.experiments import caution_replay, compare_strategies, draw_curves, write_efforts
    from validation.strategies.contract import Setup

    collection = read_collection(folder, without_documents=without_documents, warn=warn)
    weights = prepare_weights(names, train, collection.pool)
    for caution in caution_replay(collection, weights):
        warn(caution)
    with show_progress() as progress:
        setup = Setup(aim=Aim(aim), seed=seed)
        replays = compare_strategies(collection, weights, setup, audit=audit, progress=progress)
    click.echo("".join(write_efforts(replays, audit=audit)), nl=False)
    if served:
        write_output(served, write_key(replays[names[0]].rows, collection.layout.year))
    if chart:
        write_output(chart, [draw_curves(replays)])
