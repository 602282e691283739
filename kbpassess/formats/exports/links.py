"""A linking key as a table that people can read."""

from collections.abc import Iterable, Iterator

from kbpassess.formats import limits
from kbpassess.formats.exports.rows import (
    AS_EXPORTED,
    Cells,
    name_columns,
    parse_choice,
    parse_number,
    read_table,
    write_table,
)
from kbpassess.formats.links.rows import LinkFile, add_link, clean_link
from kbpassess.formats.problems import BadInputError, Report, quote
from linking.records import MENTION_TYPES, Link, Mention

_NAMES = ("query", "name", "link", "entry", "type", "source", "cluster_source", "confidence", "document", "beg", "end")
_LAST = ("mention_type", "genre")
COLUMNS = name_columns([*_NAMES, *_LAST], optional=["name", "entry", *_NAMES[5:], *_LAST])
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


def read_link_table(file: str, data: bytes, report: Report) -> LinkFile:
    """Like a file of EDL, it also gives the mentions that have a mention type, which queries.xml cannot hold."""
    gold, undecided = LinkFile(file, {}, {}), []
    for line, (query, link, source, mention) in read_table(file, data, COLUMNS, _parse_edl_row, report):
        if add_link(gold, query, link, line, report, strict=True) and mention:
            gold.mentions[query] = mention
        if source in _UNDECIDED:
            undecided.append(line)
    if undecided:
        message = f"Nobody had decided {len(undecided):,} of these links, the first here. In a key they count as gold."
        report.warn(file, undecided[0], message, "To leave them out, remove the rows of source model or none.")
    return gold


def _parse_edl_row(cells: Cells) -> tuple[str, Link, str, Mention | None]:
    query, link, source = _parse_row(cells)
    if not (cells["mention_type"].strip() and cells["beg"].strip()):
        return query, link, source, None
    kind = parse_choice(cells["mention_type"], "mention type", {kind.lower(): kind for kind in MENTION_TYPES})
    name, docid = " ".join(cells["name"].split()), cells["document"].strip()
    beg, end = parse_number(cells["beg"], "start"), parse_number(cells["end"], "end")
    limits.check_lengths(ids=(docid,), fields=(name,))
    if not (name and len(docid.split()) == 1 and beg <= end):
        raise BadInputError("The mention lacks its name or document, or ends before it starts.", AS_EXPORTED)
    return query, link._replace(mention_type=kind), source, Mention(query, name, docid, beg, end, kind)


def _parse_row(cells: Cells) -> tuple[str, Link, str]:
    query, link, type_, genre, source = (cells[name].strip() for name in ("query", "link", "type", "genre", "source"))
    limits.check_lengths(ids=(query, link, type_, genre))
    if not (query and link):
        raise BadInputError("The query or the link is missing.", "Fill it in, or remove the row.")
    if spaced := next((field for field in (query, link) if len(field.split()) > 1), None):
        raise BadInputError(f"The id {quote(spaced)} holds a space.", "Write a query's id, and an entry's id or NIL.")
    link = clean_link(link, AS_EXPORTED)
    return query, Link(link, "_".join(type_.upper().split()), None, genre.upper()), source.lower()
