"""The `score` command. Its imports wait until it runs, so that `--help` stays fast."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from kbpassess.formats.contents import Contents
    from kbpassess.formats.problems import Report
    from validation.records import Pair
    from validation.scoring import Score

_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("folder", type=_PATH)
@click.option("--key", "key_path", type=_PATH, metavar="FILE_OR_FOLDER", help="Use this key in place of the folder's.")
@click.option("--anydoc", is_flag=True, help="Match fillers whatever their documents and offsets.")
@click.option("--nocase", is_flag=True, help="Match fillers whatever their letter case.")
@click.option("--ignoreoffsets", is_flag=True, help="Match documents, but not offsets within them.")
def score(folder: Path, key_path: Path | None, anydoc: bool, nocase: bool, ignoreoffsets: bool) -> None:
    """Score the runs in FOLDER by the official rules of their year.

    FOLDER is an evaluation folder, or a zip or tgz of one. Precision, recall and F1 go to standard output as TSV.
    """
    from kbpassess.formats.checks import check_contents
    from validation.layouts import LAYOUTS
    from validation.scoring import Leniency, Scorer
    from validation.slots import scorer_slots

    contents = _read(folder, year=None, without_key=key_path is not None)
    if not contents.runs:
        raise click.ClickException(f"{folder} holds no runs. Put one file for each in runs/.")
    judged = _read(key_path, year=contents.year, without_key=False) if key_path else contents
    if not judged.key_files:
        raise click.ClickException(f"{key_path or folder} holds no key. Add key.tsv, or name a key with --key.")

    # With no layout to go by there is neither a response nor a judgment, and every year gives zeros.
    year = judged.year or max(LAYOUTS)
    slots, pairs = scorer_slots(year), _choose_pairs(contents, judged, year)
    queries = {query.id: query for query in contents.queries}
    for part in [contents] if judged is contents else [contents, judged]:
        check_contents(part, queries=queries, slots=slots, documents={}, pairs=pairs)
        _print_warnings(part.report)

    leniency = Leniency(anydoc=anydoc, nocase=nocase, ignoreoffsets=ignoreoffsets)
    scorer = Scorer(judged.key, layout=LAYOUTS[year], slots=slots, pairs=pairs, leniency=leniency)
    _print_scores({run.name: scorer.score(line.response for line in run.lines) for run in contents.runs})


def _read(path: Path, *, year: int | None, without_key: bool) -> Contents:
    from kbpassess.formats.folder import read_folder
    from kbpassess.formats.problems import Severity

    contents = read_folder(path, year=year, without_key=without_key, without_documents=True)
    if contents.report.failed:
        errors = [str(problem) for problem in contents.report.problems if problem.severity is Severity.ERROR]
        raise click.ClickException("\n".join([f"{path} cannot be scored.", *errors]))
    return contents


def _choose_pairs(contents: Contents, judged: Contents, year: int) -> list[Pair]:
    from validation.scoring import list_asked_pairs
    from validation.slots import tac_slots

    # A key that comes with its own list was judged for just those pairs.
    if listed := judged.pairs or contents.pairs:
        return listed
    if contents.queries:
        click.echo("There is no slots.txt, so every slot that the queries ask is scored.", err=True)
        return list_asked_pairs(contents.queries, tac_slots(year))
    click.echo("There are no queries and no slots.txt, so every pair in the key or in any run is scored.", err=True)
    answered = {line.response.pair for run in contents.runs for line in run.lines}
    return sorted(answered | {row.response.pair for row in judged.key})


def _print_warnings(report: Report) -> None:
    from kbpassess.formats.problems import Severity

    for severity in (Severity.WARNING, Severity.NOTE):
        for problem, count in report.summarise(severity):
            click.echo(f"{problem} ({count - 1:,} more like this.)" if count > 1 else str(problem), err=True)


def _print_scores(scores: dict[str, Score]) -> None:
    click.echo("run\tprecision\trecall\tf1")
    for name, result in sorted(scores.items()):
        click.echo(f"{name}\t{result.precision:.8f}\t{result.recall:.8f}\t{result.f1:.8f}")
    responses = sum(result.responses for result in scores.values())
    unjudged = sum(result.unjudged for result in scores.values())
    consequence = " They are not in the key, and count as wrong." if unjudged else ""
    click.echo(f"Unjudged responses: {unjudged:,} of {responses:,}.{consequence}", err=True)
