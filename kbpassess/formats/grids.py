"""Tables with a header, as people save them: CSV, TSV, JSON Lines and xlsx."""

import csv
import dataclasses
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.text import decode, split_lines
from kbpassess.formats.workbooks import Cells, read_workbook

Record = dict[str, object]
"""A row's values by field."""

_SEPARATORS = "\t,;"
_HEADER_ROWS = 12
_SAMPLE_LENGTH = 20_000
_FENCED = re.compile(r"(\s*)```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)
_JSON_START = re.compile(r"(?:\s*(?:#|//).*\n){0,12}\s*(\[\s*)?(?=\{)")
_ARRAY_GAP = re.compile(r"\s*(?:(,)\s*|\]\s*\Z)")
# Numbers stay as they were written: 1.10 may be a version.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda name: None)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

csv.field_size_limit(limits.FILE_BYTES)  # A cell may hold a whole document.


@dataclass(frozen=True)
class Columns:
    """The names that each field's column may have.

    Names after a `|` could mean other things, so they count only where no column has one of those before it.
    `given` says outright which field some columns hold, by their folded names.
    """

    names: Mapping[str, str]
    needed: tuple[str, ...]
    given: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def find(self, header: Sequence[object], *, surely: bool = False) -> dict[str, list[int]]:
        """Return the columns that each field could be in."""
        folded = [fold_name(cell) for cell in header]
        found: dict[str, list[int]] = {}
        for field, tiers in self._tiers.items():
            for tier in tiers[:1] if surely else tiers:
                if places := [place for place, name in enumerate(folded) if name in tier]:
                    found.setdefault(field, places)
        return found

    def count_needed(self, header: Sequence[object]) -> int:
        return len(self.find(header).keys() & self.needed)

    def match(self, header: Sequence[object], line: int | None) -> dict[str, int]:
        found = self.find(header)
        listed = list_header(header)
        for field, names in self.names.items():
            usual = ", ".join(names.replace("|", "").split())
            if field in self.needed and field not in found:
                raise BadInputError(f"No column holds the {field}. {listed}", f"Name one of them: {usual}.", line)
            if len(found.get(field, ())) > 1:
                rivals = " and ".join(quote(str(header[place])) for place in found[field])
                remedy = f"Rename or remove all but one. These names are taken for it: {usual}."
                raise BadInputError(f"{rivals} could each hold the {field}. {listed}", remedy, line)
        return {field: places[0] for field, places in found.items()}

    @cached_property
    def _tiers(self) -> dict[str, list[set[str]]]:
        tiers = {}
        for field, names in self.names.items():
            given = {name for name, holds in self.given.items() if holds == field}
            usual = [set(map(fold_name, tier.split())) - self.given.keys() for tier in names.split("|")]
            tiers[field] = [given, *usual] if given else usual
        return tiers


@dataclass(frozen=True)
class Grid:
    """One table, whose `rows` can be gone through once. `line` is the header's, and `sheet` is empty outside xlsx."""

    header: Sequence[object]
    line: int | None
    rows: Iterator[Cells]
    sheet: str = ""

    def read(self, columns: Columns, file: str, report: Report) -> Iterator[tuple[int, Record]]:
        return self.pick(columns.match(self.header, self.line), file, report)

    def pick(self, places: Mapping[str, int], file: str, report: Report) -> Iterator[tuple[int, Record]]:
        for number, cells in self.rows:
            if not self.sheet and _is_filled(cells[len(self.header) :]):
                message = f"The row has {len(cells):,} columns, but the header has {len(self.header):,}."
                report.error(file, number, message, "Put quotation marks around a value that holds the separator.")
            elif cells != self.header:  # Joining files repeats their header.
                yield number, {field: cells[place] for field, place in places.items() if place < len(cells)}


def is_workbook(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(".xlsx")


def open_grids(name: str, data: bytes, columns: Columns) -> list[Grid]:
    """Return a file's table, or one for each sheet with content. The header is the row that fits `columns` best."""
    if is_workbook(name):
        return [_cut_header(rows, columns, sheet) for sheet, rows in read_workbook(data).items() if rows]
    text = _unfence(decode(data))
    if start := _JSON_START.match(text):
        return [_open_json(list(_split_array(text, start.end()) if start[1] else _split_objects(text)))]
    separator, _ = _sample_header(text, columns)
    return [_cut_header(_split_cells(text, separator), columns)]


def choose_grids(grids: list[Grid], columns: Columns, file: str, report: Report) -> list[Grid]:
    """Pass over a workbook's other sheets, unless none has the needed columns."""
    chosen = [grid for grid in grids if columns.count_needed(grid.header) == len(columns.needed)] or grids
    for grid in grids:
        if grid not in chosen:
            remedy = f"A sheet is read if it has columns for {' and '.join(columns.needed)}."
            report.note(file, None, f"The sheet {quote(grid.sheet)} was passed over.", remedy)
    return chosen


def peek_header(text: str, columns: Columns) -> Sequence[object]:
    """Return the likeliest header of a text that may be no table at all."""
    text = _unfence(text)
    if start := _JSON_START.match(text):
        with suppress(ValueError, RecursionError):
            return list(_JSON.raw_decode(text, start.end())[0])
        return []
    return _sample_header(text, columns)[1]


def list_header(header: Sequence[object]) -> str:
    return f"The columns are {', '.join(quote(str(cell)) for cell in header[:30] if cell) or 'unnamed'}."


def spell(value: object, field: str) -> str:
    """Return a value as text, with every character that it has."""
    if isinstance(value, BadInputError):
        raise value
    if isinstance(value, dict | list):
        raise BadInputError(f"The {field} is a list or an object.", "Give one text or number.")
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if _UNSTORABLE.search(text):
        raise BadInputError(f"The {field} holds a NUL or half of a surrogate pair.", "Put a space in its place.")
    return text


def spell_line(value: object, field: str) -> str:
    """Keys are lines of TAB-separated fields, so a value that goes into one can hold neither."""
    return re.sub(r"[\0- \s]+", " ", spell(value, field)).strip()


def fold_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)[: limits.ID_LENGTH].casefold())


def _unfence(text: str) -> str:
    """Language models wrap a table in a Markdown code fence. The lines keep their numbers."""
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def _is_filled(cells: Sequence[object]) -> bool:
    return any(cell is not None and str(cell).strip() for cell in cells)


def _rate(header: Sequence[object], columns: Columns) -> tuple[int, int]:
    """One known name could be a value, such as the slot `name`. Short of two, the first full row is the header."""
    needed = columns.count_needed(header)
    if needed >= min(2, len(columns.needed)):
        return needed, len(columns.find(header))
    return 0, max((place for place, cell in enumerate(header, 1) if cell), default=0)


def _sample_header(text: str, columns: Columns) -> tuple[str, Sequence[object]]:
    """Return the separator and the header. Where no names tell, the separator is the one that gives even rows."""
    rated = []
    for separator in _SEPARATORS:
        lines = csv.reader(io.StringIO(text[:_SAMPLE_LENGTH], newline=""), delimiter=separator, skipinitialspace=True)
        rows = list(islice(filter(_is_filled, lines), _HEADER_ROWS))
        header: list[str] = max(rows, key=lambda row: _rate(row, columns), default=[])
        needed, width = _rate(header, columns)
        even = 0 if needed else sum(len(row) == len(header) > 1 for row in rows)
        rated.append(((needed, even, width), separator, header))
    return max(rated, key=lambda entry: entry[0])[1:]


def _cut_header(rows: list[Cells], columns: Columns, sheet: str = "") -> Grid:
    if not rows:
        raise BadInputError("The file is empty.", "Copy it again, or leave it out.")
    index = max(range(min(len(rows), _HEADER_ROWS)), key=lambda index: _rate(rows[index][1], columns))
    return Grid(rows[index][1], rows[index][0], islice(rows, index + 1, None), sheet)


def _split_cells(text: str, separator: str, *, quoted: bool = True) -> list[Cells]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, strict=True)
    rows: list[Cells] = []
    number = 1
    try:
        for cells in reader:
            if number > limits.LINES:
                raise BadInputError(f"The file has over {limits.LINES:,} lines.", "Split it into smaller files.")
            if _is_filled(cells):
                rows.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        if quoted and separator == "\t":  # Programs that join values with TABs leave quotation marks as they are.
            return _split_cells(text, separator, quoted=False)
        message = "A quotation mark in this row is never closed, or text follows the closing one."
        raise BadInputError(message, "Double each quotation mark inside a quoted value.", number) from error
    return rows


def _split_array(text: str, place: int) -> Iterator[tuple[int, Record]]:
    """Yield each object of a JSON array with the line that it starts on. `place` is where the first one does."""
    number = 1 + text.count("\n", 0, place)
    for _ in range(limits.LINES):
        try:
            record, end = _JSON.raw_decode(text, place)
        except (ValueError, RecursionError):
            record, end = None, place
        if not isinstance(record, dict) or not (gap := _ARRAY_GAP.match(text, end)):
            raise BadInputError("The JSON array breaks off here.", "Give whole objects with commas between.", number)
        yield number, record
        if not gap[1]:
            return
        number, place = number + text.count("\n", place, gap.end()), gap.end()
    raise BadInputError(f"The array has over {limits.LINES:,} objects.", "Split it into smaller files.")


def _split_objects(text: str) -> Iterator[tuple[int, Record]]:
    for number, line in split_lines(text):
        try:
            record = _JSON.decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise BadInputError("The line is not a JSON object.", "Write one whole object on each line.", number)
        yield number, record


def _open_json(records: list[tuple[int, Record]]) -> Grid:
    header = list(dict.fromkeys(name for _, record in records for name in record))
    if len(header) > limits.COLUMNS:
        raise BadInputError(f"The objects have over {limits.COLUMNS:,} different keys.", "Give each the same keys.")
    return Grid(header, None, ((number, [record.get(name) for name in header]) for number, record in records))
