"""A slot-filling key as a table that people can read."""

from collections.abc import Iterable, Iterator, Mapping

from kbpassess.formats import limits
from kbpassess.formats.exports.rows import Cells, name_columns, parse_choice, parse_number, read_table, write_table
from kbpassess.formats.keys import KeyFile
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.tables import clean_pair
from kbpassess.formats.text import BLANKS
from validation.layouts import LAYOUTS, Layout
from validation.records import KeyRow, Response

RESPONSE = ("query", "slot", "filler", "document", "filler_offsets", "entity_offsets", "justification_offsets", "quote")
"""The columns of a `Response`, in its order."""

_FIRST = ("entity", "slot", "filler", "verdict", "class", "document", "quote", "query", *RESPONSE[4:7])
_MARKS = tuple(dict.fromkeys(f"{mark.name}_mark" for layout in LAYOUTS.values() for mark in layout.marks))
_COLD_START = ("parent_class", "class_mention")
COLUMNS = name_columns([*_FIRST, *_MARKS, *_COLD_START, "layout"], optional=["entity", "quote", *_MARKS, *_COLD_START])
_YEARS = {str(year): layout for year, layout in LAYOUTS.items()}


def write_key_table(rows: Iterable[KeyRow], layout: Layout, entities: Mapping[str, str], format: str) -> Iterator[str]:
    """`entities` holds the name of each query."""
    marks = [f"{mark.name}_mark" for mark in layout.marks]
    columns = [*_FIRST, *marks, *(_COLD_START if layout.is_cold_start else ()), "layout"]
    return write_table(columns, (_to_cells(row, layout, entities) for row in rows), format)


def _to_cells(row: KeyRow, layout: Layout, entities: Mapping[str, str]) -> dict[str, object]:
    marks = {**layout.default_marks(row.response, row.verdict), **row.marks}
    return {
        **dict(zip(RESPONSE, row.response, strict=True)),
        **{f"{name}_mark": letter for name, letter in marks.items()},
        "entity": entities.get(row.response.query, ""),
        "verdict": row.verdict.value,
        "class": row.eclass if row.verdict in layout.classed else 0,
        "parent_class": row.parent_class,
        "class_mention": row.class_mention,
        "layout": layout.year,
    }


def read_key_table(file: str, data: bytes, report: Report) -> KeyFile:
    rows = list(read_table(file, data, COLUMNS, _parse_row, report))
    year = rows[0][1][0] if rows else None
    for line, (other, row) in rows:
        if other != year:
            message = f"The row has the layout of {other}, but line {rows[0][0]} has that of {year}."
            report.error(file, line, message, "Keep each year's rows in a file of their own.")
        if not row.response.filler:
            report.warn(file, line, "The filler is empty.", "Fill it in, unless a run gave it so.")
    return KeyFile(file, year, [(line, row) for line, (_, row) in rows])


def parse_response(cells: Cells) -> Response:
    rest = tuple(cells[name].strip(BLANKS) for name in RESPONSE[2:-1])
    limits.check_lengths(ids=(), fields=rest)
    if broken := next((field for field in rest if any(character in field for character in "\t\r\n")), None):
        raise BadInputError(f"{quote(broken)} holds a TAB or a line break.", "Put a space in its place.")
    return Response._make((*clean_pair(cells["query"], cells["slot"]), *rest, cells["quote"].strip(" ")))


def _parse_row(cells: Cells) -> tuple[int, KeyRow]:
    layout = parse_choice(str(parse_number(cells["layout"], "layout")), "layout", _YEARS)
    verdict = parse_choice(cells["verdict"], "verdict", {verdict.value: verdict for verdict in layout.verdicts})
    eclass = parse_number(cells["class"] or "0", "class") if verdict in layout.classed else 0
    marks = {mark.name: code for mark in layout.marks if (code := cells[f"{mark.name}_mark"].strip().upper())}
    mention = cells["class_mention"].strip().upper()
    if odd := next((code for code in [*marks.values(), mention] if len(code.split()) > 1), None):
        raise BadInputError(f"{quote(odd)} is not a mark.", "Write the code that TAC's keys use, such as C or W.")
    parent = parse_number(cells["parent_class"] or "0", "parent class")
    return layout.year, KeyRow(parse_response(cells), verdict, eclass, marks, parent, mention)
