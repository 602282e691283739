"""The `validate` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.terminal import EXISTING, OUTPUT, warn, write_output
from kbpassess.cli.training import prepare_weights, train_option
from kbpassess.wording import count
from validation.strategies.catalogue import DEFAULT, STRATEGIES

if TYPE_CHECKING:
    from validation.filter_effects import Effects


@click.command()
@click.argument("folder", type=EXISTING)
@click.option("--out", type=OUTPUT, required=True, help="Write each candidate's id and its verdict, 1 or -1.")
@train_option
@click.option(
    "--strategy",
    "name",
    type=click.Choice([name for name, recipe in STRATEGIES.items() if not recipe.is_oracle]),
    default=DEFAULT,
    show_default=True,
    help="Whose confidences to filter by.",
)
@click.option("--merged", type=OUTPUT, help="Write one run of the likeliest answers of all the runs.")
def validate(folder: Path, out: Path, train: tuple[Path, ...], name: str, merged: Path | None) -> None:
    """Keep or reject each answer of the runs in FOLDER.

    A candidate's id is column 3 where each line has its own, and otherwise RUN_N for the run's Nth answer.
    The validator never sees the key. If FOLDER has one, the filter's measures go to standard output as TSV.
    """
    if merged and merged.resolve() == out.resolve():
        raise click.UsageError("--out and --merged name the same file.")
    from kbpassess.formats.collection import read_collection
    from kbpassess.replays.experiments import caution_validation, validate_collection

    collection = read_collection(folder, needs_key=False, warn=warn)
    weights = prepare_weights([name], train, collection.pool)
    for caution in caution_validation(collection, weights):
        warn(caution)
    result = validate_collection(collection, name, weights[name])
    write_output(out, result.verdicts)
    warn(f"Wrote {count(len(result.verdicts), 'verdict')}, keeping a confidence of {result.filter.threshold:.3f} up.")
    if merged:
        write_output(merged, result.merged)
        warn(f"Wrote a merged run of {count(len(result.filter.merged.lines), 'answer')}.")
    if result.effects:
        _print_effects(result.effects)


def _print_effects(effects: Effects) -> None:
    best = effects.best_run
    rows = [("pool", label, score) for label, score in effects.stages.items()]
    rows += [("merged", "Merged run", effects.merged), ("best", best, effects.before[best])]
    for name in sorted(effects.before):
        rows += [("before", name, effects.before[name]), ("after", name, effects.after[name])]
    click.echo("part\tname\tresponses\tprecision\trecall\tf1")
    for part, name, score in rows:
        click.echo(f"{part}\t{name}\t{score.responses}\t{score.precision:.4f}\t{score.recall:.4f}\t{score.f1:.4f}")
    warn("The runs' mean F1 is {:.4f} before the filter and {:.4f} after it.".format(*effects.mean_f1))
    if effects.gain is not None:
        warn(f"The merged run's F1 is {effects.gain:+.1%} against that of the best run, {best}.")
