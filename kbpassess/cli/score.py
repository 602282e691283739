"""The `score` command. Its imports wait until it runs, so that `--help` stays fast."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.link import print_diagnostics
from kbpassess.cli.terminal import EXISTING, warn
from kbpassess.errors import Refusal

if TYPE_CHECKING:
    from kbpassess.formats.links.linking_set import LinkingSet
    from validation.collection import Collection
    from validation.scoring import Leniency


@click.command()
@click.argument("folder", type=EXISTING)
@click.option(
    "--key", "key_path", type=EXISTING, metavar="FILE_OR_FOLDER", help="Use this key in place of the folder's."
)
@click.option("--anydoc", is_flag=True, help="Match fillers whatever their documents and offsets.")
@click.option("--nocase", is_flag=True, help="Match fillers whatever their letter case. Cold Start: implies --anydoc.")
@click.option("--ignoreoffsets", is_flag=True, help="Match documents, but not offsets within them.")
@click.option("--full", is_flag=True, help="Cold Start: score by hop, micro and macro, as SF, LDC-MAX and LDC-MEAN.")
@click.option(
    "--run", "run_paths", type=EXISTING, multiple=True, metavar="FILE", help="Linking: score this run too. Repeatable."
)
@click.option("--diagnose", is_flag=True, help="Linking: also run the default linker, and show where it loses links.")
@click.option("--kb", type=EXISTING, metavar="PATH", help="With --diagnose: use this base in place of the folder's.")
def score(
    folder: Path,
    key_path: Path | None,
    run_paths: tuple[Path, ...],
    full: bool,
    diagnose: bool,
    kb: Path | None,
    **leniency: bool,
) -> None:
    """Score the runs in FOLDER by the official rules of their task and year.

    FOLDER is an evaluation folder, or a zip or tgz of one. Precision, recall and F1 go to standard output as TSV:
    a row for each run in slot filling, and for each run, part and measure in entity linking.
    """
    from kbpassess.formats.collection import LinkingFolder, read_collection
    from kbpassess.formats.links.linking_set import read_linking
    from validation.scoring import Leniency

    if not (run_paths or diagnose or kb):
        with suppress(LinkingFolder):
            collection = read_collection(folder, key_path=key_path, without_documents=True, warn=warn)
            _print_scores(collection, Leniency(**leniency), full=full)
            return
    if flags := [name for name, given in {**leniency, "full": full}.items() if given]:
        raise Refusal(f"--{flags[0]} is for slot filling, and cannot be used in scoring links.")
    linking_set = read_linking(
        folder,
        needs_gold=True,
        kb=kb,
        needs_queries=diagnose,
        gold_path=key_path,
        run_paths=run_paths,
        without_documents=not diagnose,
        warn=warn,
    )
    if not linking_set.runs and not diagnose:
        raise Refusal(f"{folder} holds no runs. Put one file for each in runs/, or give --run FILE.")
    if linking_set.runs:
        _print_link_scores(linking_set)
    if diagnose:
        print_diagnostics(linking_set)


def _print_link_scores(linking_set: LinkingSet) -> None:
    from linking.measures import break_down, is_typed

    gold, mentions = linking_set.gold, linking_set.mentions
    click.echo("run\tpart\tmeasure\tprecision\trecall\tf1")
    for run in sorted(linking_set.runs, key=lambda run: run.name):
        for part, scores in break_down(run.links, gold, mentions, found=linking_set.found).items():
            for name, result in scores.items():
                click.echo(f"{run.name}\t{part}\t{name}\t{result.precision:.8f}\t{result.recall:.8f}\t{result.f1:.8f}")
    if untyped := sum(not is_typed(link) for link in gold.values()):
        warn(f"Gold links without a type: {untyped:,} of {len(gold):,}. The typed measures leave them out.")
    if not mentions:
        warn("There are no queries, so entity_match takes each mention for a document of its own.")


def _print_scores(collection: Collection, leniency: Leniency, *, full: bool) -> None:
    is_cold_start = collection.layout.is_cold_start
    if full and not is_cold_start:
        raise Refusal(f"--full is for Cold Start, and these files have the layout of {collection.layout.year}.")
    scorer = collection.build_scorer(leniency)
    scores = {run.name: scorer.score(line.response for line in run.lines) for run in collection.runs}
    if full:
        _print_full_table(collection, leniency)
    else:
        click.echo("run\tprecision\trecall\tf1")
        for name, result in sorted(scores.items()):
            click.echo(f"{name}\t{result.precision:.8f}\t{result.recall:.8f}\t{result.f1:.8f}")
    responses = sum(result.responses for result in scores.values())
    unjudged = sum(result.unjudged for result in scores.values())
    if is_cold_start:
        click.echo(f"Responses scored: {responses:,}. Ignored because they are not in the key: {unjudged:,}.", err=True)
        return
    consequence = " They are not in the key, and count as wrong." if unjudged else ""
    click.echo(f"Unjudged responses: {unjudged:,} of {responses:,}.{consequence}", err=True)


def _print_full_table(collection: Collection, leniency: Leniency) -> None:
    from validation.cold_table import Row, tabulate

    click.echo("\t".join(["run", *Row._fields]))
    for run in sorted(collection.runs, key=lambda run: run.name):
        for row in tabulate(collection, run, leniency):
            click.echo("\t".join([run.name, *row[:3], *(f"{figure:.8f}" for figure in row[3:])]))
