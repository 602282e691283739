"""Commands that move files into and out of an evaluation."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.database import find_evaluation, open_database
from kbpassess.cli.terminal import replace_files, show_progress
from kbpassess.errors import Refusal
from kbpassess.wording import count

if TYPE_CHECKING:
    from kbpassess.evaluations.models import Evaluation
    from kbpassess.uploads.models import Upload


@click.command("import")
@click.argument("name")
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--without-key", is_flag=True, help="Leave out the folder's key, gold links or history, to judge afresh.")
def import_(name: str, folder: Path, without_key: bool) -> None:
    """Create or extend evaluation NAME from FOLDER, and rank or link it."""
    os.environ.setdefault(
        "OMP_NUM_THREADS", "1"
    )  # As in a worker: more threads only spin, on cores that judging needs.
    gc.set_threshold(2_000_000)  # Nobody waits on this process, so the collector's pauses may be few and long.
    open_database()
    from kbpassess.evaluations.creation import create_evaluation, find_named
    from kbpassess.formats.problems import Problem
    from kbpassess.reports.summary import tally_pool
    from kbpassess.slots.listing import list_awaiting

    existing = find_named(name)
    evaluation = existing or create_evaluation(name=name)
    upload = import_here(evaluation, folder, without_key=without_key)
    for problem in upload.problems:
        click.echo(Problem(**problem), err=True)
    if upload.state != upload.State.IMPORTED:
        reason = (upload.job and upload.job.error) or "The import was cancelled."
        if existing is None:
            evaluation.delete()
        raise Refusal(reason)
    click.echo("\n".join(upload.changes) or "These files were imported before, so nothing changed.")
    if evaluation.is_linking:
        _describe_links(evaluation)
    else:
        tally = tally_pool(evaluation)
        click.echo(f"{name} has {count(tally.total, 'pooled response')}, {tally.unjudged:,} of them unjudged.")
        if awaiting := list_awaiting(evaluation):
            click.echo(f"Awaiting adoption under Manage → Slots: {', '.join(slot.name for slot in awaiting)}.")


def import_here(evaluation: "Evaluation", path: Path, *, without_key: bool = False) -> "Upload":
    """Run the import job and then the ranking or linking that it asks for, in this process, with a progress bar."""
    from kbpassess.jobs.models import Job
    from kbpassess.jobs.runner import run_jobs_here
    from kbpassess.links.summary import JOB_KINDS, find_working
    from kbpassess.uploads.receiving import queue_import

    upload = queue_import(evaluation, path, label=path.name, without_key=without_key)
    with show_progress() as watch:
        run_jobs_here(evaluation, watch=watch)
        run_jobs_here(evaluation, watch=watch)
        while find_working(evaluation):
            run_jobs_here(evaluation, watch=watch)
    evaluation.refresh_from_db()
    followers = evaluation.jobs.filter(kind__in=["rank", *JOB_KINDS], pk__gt=upload.job_id or 0)
    if failed := followers.filter(state=Job.State.FAILED).first():
        work = "linking" if evaluation.is_linking else "ranking"
        raise Refusal(f"The files were imported, but {work} failed: {failed.error}")
    return evaluation.uploads.get(pk=upload.pk)


@click.command()
@click.argument("name")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", type=click.Choice(["csv", "jsonl"]), help="Write the key as a table, with the full history.")
def export(name: str, folder: Path, format: str | None) -> None:
    """Write the key of evaluation NAME into FOLDER.

    That is key.tsv and slots.txt for slot filling, with slots.csv if the slots are not TAC's.
    For linking it is links.tab, queries.xml and sources.tsv.
    With --format, a table named key or links replaces the scorer's file, and one named history is added.
    """
    open_database()
    evaluation = find_evaluation(name)
    (_export_links if evaluation.is_linking else _export_key)(evaluation, folder, format)


def _write_folder(evaluation: "Evaluation", folder: Path, format: str | None) -> list[str]:
    from kbpassess.reports.exports import list_folder

    folder.mkdir(parents=True, exist_ok=True)
    files = list_folder(evaluation, format)
    replace_files({folder / file: write(evaluation) for file, write in files.items()})
    return list(files)


def _export_key(evaluation: "Evaluation", folder: Path, format: str | None) -> None:
    from kbpassess.reports.key import list_scored_pairs
    from kbpassess.reports.summary import summarise_key

    if not list_scored_pairs(evaluation):
        raise Refusal(f"{evaluation.name} has no runs and no key yet, so there is nothing to export.")
    key, *others = _write_folder(evaluation, folder, format)
    summary = summarise_key(evaluation)
    click.echo(f"Wrote {count(summary.rows, 'row')} to {folder / key}, in the {evaluation.layout.year} layout.")
    if format:
        click.echo(f"Beside it: {', '.join(others)}.")
    fate = "ignore them" if evaluation.layout.is_cold_start else "count them as wrong"
    click.echo(f"Left out: {count(summary.unjudged, 'unjudged response')}. Scorers {fate}.")
    click.echo(f"Awaiting the second pass: {count(summary.awaiting, 'kit')}.")
    for caution in summary.cautions:
        click.echo(caution)


def _export_links(evaluation: "Evaluation", folder: Path, format: str | None) -> None:
    from kbpassess.bases.storing import prepare_base
    from kbpassess.links.mentions import select_mentions

    if not select_mentions(evaluation).exists():
        raise Refusal(f"{evaluation.name} has no mentions yet, so there is nothing to export.")
    if format:  # Only the tables give the entries' titles.
        with show_progress() as progress:
            prepare_base(evaluation, progress)
    click.echo(f"Wrote {', '.join(_write_folder(evaluation, folder, format))} to {folder}.")
    _describe_links(evaluation)


def _describe_links(evaluation: "Evaluation") -> None:
    from kbpassess.links.summary import count_clashes, describe_disputes, list_missing, tally_links

    tally = tally_links(evaluation)
    click.echo(
        f"{evaluation.name} has {count(tally.total, 'mention')}: {tally.reviewed:,} decided by a person, "
        f"{tally.imported:,} by gold links, {tally.proposed:,} only proposed and {tally.unlinked:,} not linked."
    )
    if disputes := describe_disputes(evaluation):
        click.echo(disputes)
    if tally.lacking:
        click.echo(f"The knowledge base lacks the entry of {count(tally.lacking, 'decision')}.")
    if clashes := count_clashes(evaluation):
        click.echo(f"The NIL clusters have {count(clashes, 'open clash', 'open clashes')} between corrections.")
    for sentence in list_missing(evaluation):
        click.echo(sentence)
