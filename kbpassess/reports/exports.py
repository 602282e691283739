"""Every file that an evaluation exports, by its name. Pages, the API and the command all take them from here."""

from collections.abc import Iterator
from functools import lru_cache, partial

from kbpassess.bases.opening import open_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.exports.keys import write_key_table
from kbpassess.formats.exports.links import write_link_table
from kbpassess.formats.exports.rows import FORMATS
from kbpassess.histories.exporting import write_history_file
from kbpassess.histories.subjects import load_entities
from kbpassess.links.export import LINK_EXPORTS
from kbpassess.links.outcomes import resolve_links
from kbpassess.reports.key import EXPORTS, Writers, list_key_files, stream_key

_REPLACED_BY_TABLES = ("key.tsv", "links.tab", "sources.tsv")


def list_downloads(evaluation: Evaluation) -> Writers:
    tables = {file: write for format in FORMATS for file, write in _list_tables(evaluation, format).items()}
    return {**(LINK_EXPORTS if evaluation.is_linking else EXPORTS), **tables}


def list_folder(evaluation: Evaluation, format: str | None) -> Writers:
    """Return the files of an exported folder, the key first. With no format, they are the scorers'."""
    files: Writers = {**LINK_EXPORTS} if evaluation.is_linking else list_key_files(evaluation)
    if format is None:
        return files
    return _list_tables(evaluation, format) | {file: files[file] for file in files if file not in _REPLACED_BY_TABLES}


def _list_tables(evaluation: Evaluation, format: str) -> Writers:
    stem, write = ("links", _write_links) if evaluation.is_linking else ("key", _write_key)
    return {
        f"{stem}.{format}": partial(write, format=format),
        f"history.{format}": partial(write_history_file, format=format),
    }


def _write_key(evaluation: Evaluation, format: str) -> Iterator[str]:
    return write_key_table(stream_key(evaluation), evaluation.layout, load_entities(evaluation), format)


def _write_links(evaluation: Evaluation, format: str) -> Iterator[str]:
    base = open_base(evaluation)

    @lru_cache(maxsize=10_000)
    def find_title(link: str) -> str:
        entry = base and base.get(link)
        return (entry.title or entry.name) if entry else ""

    rows = (
        (
            standing.mention,
            standing.link,
            find_title(standing.link.link),
            standing.source,
            standing.cluster_source or "",
        )
        for standing in resolve_links(evaluation)
    )
    return write_link_table(rows, format)
