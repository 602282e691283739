"""The `score` command. Its imports wait until it runs, so that `--help` stays fast."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.terminal import EXISTING, warn

if TYPE_CHECKING:
    from validation.scoring import Score


@click.command()
@click.argument("folder", type=EXISTING)
@click.option(
    "--key", "key_path", type=EXISTING, metavar="FILE_OR_FOLDER", help="Use this key in place of the folder's."
)
@click.option("--anydoc", is_flag=True, help="Match fillers whatever their documents and offsets.")
@click.option("--nocase", is_flag=True, help="Match fillers whatever their letter case.")
@click.option("--ignoreoffsets", is_flag=True, help="Match documents, but not offsets within them.")
def score(folder: Path, key_path: Path | None, anydoc: bool, nocase: bool, ignoreoffsets: bool) -> None:
    """Score the runs in FOLDER by the official rules of their year.

    FOLDER is an evaluation folder, or a zip or tgz of one. Precision, recall and F1 go to standard output as TSV.
    """
    from kbpassess.formats.collection import read_collection
    from validation.scoring import Leniency

    collection = read_collection(folder, key_path=key_path, without_documents=True, warn=warn)
    scorer = collection.build_scorer(Leniency(anydoc=anydoc, nocase=nocase, ignoreoffsets=ignoreoffsets))
    _print_scores({run.name: scorer.score(line.response for line in run.lines) for run in collection.runs})


def _print_scores(scores: dict[str, Score]) -> None:
    click.echo("run\tprecision\trecall\tf1")
    for name, result in sorted(scores.items()):
        click.echo(f"{name}\t{result.precision:.8f}\t{result.recall:.8f}\t{result.f1:.8f}")
    responses = sum(result.responses for result in scores.values())
    unjudged = sum(result.unjudged for result in scores.values())
    consequence = " They are not in the key, and count as wrong." if unjudged else ""
    click.echo(f"Unjudged responses: {unjudged:,} of {responses:,}.{consequence}", err=True)
