"""Mentions to link as a table with a header, optionally with their context and their gold links."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from kbpassess.formats import limits, run_tables
from kbpassess.formats.grids import Columns, Record, is_workbook, open_grids, peek_header, spell, spell_line
from kbpassess.formats.kinds import Kind, has_tac_rows
from kbpassess.formats.links.mentions import check_query_id
from kbpassess.formats.links.rows import clean_link, clean_type
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.text import decode
from linking.names import find_phrase
from linking.records import Link, Mention
from linking.spans import Span

COLUMNS = Columns(
    {
        "mention": "mention mention_text surface surface_form | name entity_name string text",
        "id": "mention_id query_id | id",
        "document": "document doc docid document_id | file filename source",
        "context": "context sentence passage snippet paragraph | text",
        "start": "start begin beg start_offset char_start start_char | offset",
        "end": "end end_offset char_end end_char",
        "link": "gold gold_link gold_id | link entity_id entry_id kb_id qid wikidata_id",
        "type": "type entity_type",
    },
    needed=("mention",),
)

_NAMED = re.compile(r"mentions\.(?:csv|tsv|jsonl|xlsx)")
_OFFSET = re.compile(r"([0-9]{1,9})(?:\.0)?")
_COUNTING = "Give whole numbers of characters, counted from 0, or leave both empty."


class Row(NamedTuple):
    """`context` is the text of the mention's document, if the row brought its own."""

    mention: Mention
    context: str
    link: Link | None


def recognise_mentions(name: str, data: bytes, declared: Kind | None) -> Kind | None:
    if declared is not None:
        return None
    try:
        sample = "" if is_workbook(name) else decode(data)
    except BadInputError:  # Its reader will say so.
        sample = ""
    return Kind.MENTION_TABLE if shows_mentions(name, sample) else None


def shows_mentions(name: str, sample: str) -> bool:
    """Go by the file's name, or else by a column of mentions beside one that says where they are."""
    file = PurePosixPath(name.lower().removesuffix(".gz"))
    if _NAMED.fullmatch(file.name):
        return is_workbook(name) or not has_tac_rows(sample) or bool(_find_places(sample))
    if file.suffix not in (".csv", ".tsv", ".jsonl"):
        return False
    header = peek_header(sample, COLUMNS)
    is_run = "slot" in run_tables.COLUMNS.find(header)
    return "mention" in COLUMNS.find(header, surely=True) and bool(_find_places(sample)) and not is_run


def read_mention_table(data: bytes, file: str, report: Report) -> Iterator[tuple[int, Row]]:
    grids, is_empty = open_grids(file, data, COLUMNS), True
    chosen = [grid for grid in grids if COLUMNS.count_needed(grid.header)] or grids[:1]
    for grid in grids:
        if grid not in chosen:
            message = f"The sheet {quote(grid.sheet)} was passed over."
            report.note(file, None, message, "A sheet of mentions has a column named mention.")
            continue
        places = COLUMNS.find(grid.header)
        if "mention" in places and "document" not in places and places.get("context") in (None, places["mention"]):
            message = "No column says where the mentions are."
            raise BadInputError(message, "Add one named document, or one named context.", grid.line)
        for number, record in grid.read(COLUMNS, file, report):
            is_empty = False
            if places.get("context") == places["mention"]:  # A column named text is the mention if no other is.
                record.pop("context", None)
            try:
                yield number, _parse_row(record)
            except BadInputError as error:
                report.error(file, number, error.message, error.remedy)
    if is_empty and not report.failed:
        raise BadInputError("The table has no rows under its header.", "Remove the file, or fill it in.")


def _find_places(sample: str) -> set[str]:
    return COLUMNS.find(peek_header(sample, COLUMNS)).keys() & {"document", "context"}


def _parse_row(record: Record) -> Row:
    cells = {field: spell_line(record.get(field), field) for field in COLUMNS.names}
    name, docid = cells["mention"], cells["document"]
    context = spell(record.get("context"), "context") if cells["context"] else ""
    if not name or not (docid or context):
        message = f"The row has no {'document and no context' if name else 'mention'}."
        raise BadInputError(message, "Fill it in on every row, without merged cells, or remove the row.")
    limits.check_lengths(ids=(cells["id"], docid, cells["link"]), fields=(name,))
    offsets = _parse_offsets(cells, spell(record.get("mention"), "mention"))
    if docid and offsets:
        context = ""  # The offsets are the document's, so it is the better context.
    if context:
        docid, offsets = f"context_{_digest(context)}", offsets or _locate(name, context)
    if not cells["id"]:
        cells["id"] = f"M_{_digest(f'{Span(docid, *offsets) if offsets else docid} {name}')}"
    check_query_id(cells["id"])
    link = cells["link"] and clean_link(cells["link"], "Give one entry's id, NIL or a NIL cluster, or leave it empty.")
    mention = Mention(cells["id"], name, docid, *(offsets or (None, None)))
    return Row(mention, context, Link(link, clean_type(cells["type"])) if link else None)


def _parse_offsets(cells: dict[str, str], written: str) -> tuple[int, int] | None:
    """TAC includes the end and most programs leave it out. The mention's length tells which was meant."""
    if not cells["start"] and not cells["end"]:
        return None
    start, end = (_OFFSET.fullmatch(cells[field]) for field in ("start", "end"))
    if not start or (cells["end"] and (not end or int(end[1]) < int(start[1]))):
        message = f"{quote(cells['start'])} and {quote(cells['end'])} are not a start and a later end in plain digits."
        raise BadInputError(message, _COUNTING)
    beg, length = int(start[1]), len(written.strip())
    return beg, int(end[1]) if end and int(end[1]) - beg != length else beg + length - 1


def _locate(name: str, context: str) -> tuple[int, int] | None:
    """A name that occurs twice is left without offsets: they would claim to know which one is meant."""
    found = find_phrase(context, name)
    return (found[0][0], found[0][1] - 1) if len(found) == 1 else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
