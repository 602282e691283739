"""A linking key as a table that people can read."""

from collections.abc import Iterable, Iterator

from kbpassess.formats import limits
from kbpassess.formats.contents import Contents
from kbpassess.formats.exports.rows import Cells, name_columns, read_table, write_table
from kbpassess.formats.link_rows import NIL_SPELLING
from kbpassess.formats.problems import BadInputError, Origin, quote
from linking.records import Link, Mention

_NAMES = ("query", "name", "link", "entry", "type", "source", "cluster_source", "confidence", "document", "beg", "end")
COLUMNS = name_columns([*_NAMES, "genre"], optional=["name", "entry", *_NAMES[5:], "genre"])
_UNDECIDED = ("model", "none")

LinkRow = tuple[Mention, Link, str, str, str]
"""A mention, its link, the entry's title, and who stands behind the link and behind the cluster."""


def write_link_table(rows: Iterable[LinkRow], format: str) -> Iterator[str]:
    cells = (
        {
            **link._asdict(),
            "query": mention.id,
            "name": mention.name,
            "entry": entry,
            "source": source,
            "cluster_source": cluster_source,
            "confidence": round(link.confidence or 0.0, 6),
            "document": mention.docid,
            "beg": mention.beg,
            "end": mention.end,
        }
        for mention, link, entry, source, cluster_source in rows
    )
    return write_table(list(COLUMNS.names), cells, format)


def add_link_tables(files: Iterable[tuple[str, bytes]], contents: Contents) -> None:
    """Add their rows to the gold links. Read them last: they may repeat links.tab, whose rows then stay as they are."""
    for file, data in files:
        try:
            _add_table(file, data, contents)
        except BadInputError as error:
            contents.report.error(file, error.line, error.message, error.remedy)


def _add_table(file: str, data: bytes, contents: Contents) -> None:
    undecided = []
    for line, (query, link, source) in read_table(file, data, COLUMNS, _parse_row, contents.report):
        origin = contents.link_origins.setdefault(query, Origin(file, line))
        if contents.links.setdefault(query, link)[:2] != link[:2]:
            message = f"{origin.file}:{origin.line} already links {quote(query)} differently."
            contents.report.error(file, line, message, "Keep one row for each query.")
        if source in _UNDECIDED:
            undecided.append(line)
    if undecided and not contents.history:
        message = f"Nobody had decided {len(undecided):,} of these links, the first of them here. They count as gold."
        contents.report.warn(file, undecided[0], message, "To leave them out, remove the rows of source model or none.")


def _parse_row(cells: Cells) -> tuple[str, Link, str]:
    query, link, type_, genre, source = (cells[name].strip() for name in ("query", "link", "type", "genre", "source"))
    limits.check_lengths(ids=(query, link, type_, genre))
    if not (query and link):
        raise BadInputError("The query or the link is missing.", "Fill it in, or remove the row.")
    if spaced := next((field for field in (query, link) if len(field.split()) > 1), None):
        raise BadInputError(f"The id {quote(spaced)} holds a space.", "Write a query's id, and an entry's id or NIL.")
    link = link.upper() if NIL_SPELLING.fullmatch(link) else link
    return query, Link(link, "_".join(type_.upper().split()), None, genre.upper()), source.lower()
