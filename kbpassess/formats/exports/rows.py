"""What the exported tables share: their two formats, and getting each cell back as it was written."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from kbpassess.formats.grids import Columns, is_workbook, open_grids, spell
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.spreadsheets import restore_text, stream_csv
from kbpassess.formats.text import decode

T = TypeVar("T")
Row = Mapping[str, object]
Cells = Mapping[str, str]

FORMATS = {"csv": "text/csv", "jsonl": "application/jsonl"}
"""Each format's suffix and media type."""

AS_EXPORTED = "Put back what was exported, or export the file again."

_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0+)?", re.ASCII)
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def write_table(columns: Sequence[str], rows: Iterable[Row], format: str) -> Iterator[str]:
    if format == "csv":
        return stream_csv(columns, rows, verbatim=True)
    return (_write_json({column: row.get(column, "") for column in columns}) + "\n" for row in rows)


def _write_json(value: object) -> str:
    """JSON leaves bare some characters at which many programs end a line."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def name_columns(names: Sequence[str], *, optional: Sequence[str] = ()) -> Columns:
    return Columns({name: name for name in names}, tuple(name for name in names if name not in optional))


def read_table(
    file: str, data: bytes, columns: Columns, parse: Callable[[Cells], T], report: Report
) -> Iterator[tuple[int, T]]:
    """Yield each row's line and what `parse` makes of it. A bad row is reported, and reading goes on."""
    is_json = not is_workbook(file) and decode(data).lstrip().startswith("{")
    restore = str if is_json else restore_text
    grids = open_grids(file, data, columns)
    for grid in [grid for grid in grids if columns.count_needed(grid.header) * 2 > len(columns.needed)] or grids[:1]:
        for line, record in grid.read(columns, file, report):
            try:
                yield line, parse({name: restore(spell(record.get(name), name)) for name in columns.names})
            except BadInputError as error:
                report.error(file, line, error.message, error.remedy)


def parse_number(text: str, what: str) -> int:
    if match := _NUMBER.fullmatch(text.strip()):
        return int(match[1])
    raise BadInputError(f"The {what} {quote(text)} is not a whole number.", "Write up to nine digits.")


def parse_choice(text: str, what: str, choices: Mapping[str, T]) -> T:
    if (word := text.strip().lower()) in choices:
        return choices[word]
    raise BadInputError(f"The {what} is {quote(text)}.", f"Write one of: {', '.join(choices)}.")
