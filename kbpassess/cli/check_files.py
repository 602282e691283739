"""The `check-files` command. Its imports wait until it runs, so that `--help` stays fast."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.terminal import EXISTING, show_progress
from kbpassess.errors import Refusal
from kbpassess.wording import count

if TYPE_CHECKING:
    from kbpassess.formats.contents import Contents


@click.command("check-files")
@click.argument("folder", type=EXISTING)
def check_files(folder: Path) -> None:
    """Print the report that uploading FOLDER would give, with no server or database.

    FOLDER is a folder, an archive or one file, for slot filling or linking. The status is 1 if it would be rejected.
    """
    from kbpassess.formats.folder import read_folder

    with show_progress() as watch:
        contents = read_folder(folder, progress=lambda share, file: watch(share, f"Reading {file}"))
        found = []
        if not contents.report.failed:
            found = list(_check_linking(contents) if contents.is_linking else _check_slot_filling(contents))
    for problem in contents.report.problems:
        click.echo(problem)
    if contents.report.failed:
        raise Refusal("An upload of these files would be rejected. Put the errors above right.")
    click.echo("\n".join([*found, "An upload of these files would be accepted."]))


def _check_slot_filling(contents: Contents) -> Iterator[str]:
    from kbpassess.formats.checks import check_contents
    from kbpassess.slots.expecting import expect_slots

    check_contents(
        contents,
        queries={query.id: query for query in contents.queries},
        slots=expect_slots(contents, {}),
        documents=contents.documents,
        pairs=contents.pairs,
    )
    yield _tell_found(
        (len(contents.queries), "query", "queries"),
        (len(contents.slots), "slot definition", ""),
        (len(contents.documents), "document", ""),
        (len(contents.runs), "run", ""),
        (len(contents.key), "judgment", ""),
        (len(contents.pairs or ()), "listed pair", ""),
        (len(contents.known), "known filler", ""),
    )
    yield from (f"Run {run.name} has {count(len(run.lines), 'response')}." for run in contents.runs)
    if contents.table_slots:
        yield f"The tables answer {count(len(contents.table_slots), 'slot')}: {', '.join(contents.table_slots)}."


def _check_linking(contents: Contents) -> Iterator[str]:
    from kbpassess.formats.links.checks import check_links

    check_links(contents, mentions=contents.mentions, documents=contents.documents)
    entries = sum(1 for _ in contents.base.read(contents.report)) if contents.base else 0
    yield _tell_found(
        (len(contents.mentions), "mention", ""),
        (len(contents.documents), "document", ""),
        (entries, "knowledge base entry", "knowledge base entries"),
        (len(contents.links), "gold link", ""),
        (len(contents.link_runs), "run", ""),
    )
    yield from (f"Run {run.name} has {count(len(run.links), 'link')}." for run in contents.link_runs)


def _tell_found(*parts: tuple[int, str, str]) -> str:
    return f"Found {', '.join(count(*part) for part in parts if part[0]) or 'nothing'}."
