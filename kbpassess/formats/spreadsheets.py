"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import chain

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet takes for a number, a date or a truth value, and saves in a spelling of its own: 007, 3-12, May 5.
_VALUE = re.compile(rf"(?=\D*\d)(?:[\W\d]|(?<=[\d.,])e(?=[-+\d])|[ap]m|{_MONTH}){{1,40}}|true|false", re.IGNORECASE)


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    return "".join(stream_csv(columns, rows, verbatim=False))


def stream_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, verbatim: bool) -> Iterator[str]:
    """Text that could be taken for a formula gets an apostrophe in front. The byte order mark says that it is UTF-8.

    With `verbatim`, so does text that could be taken for a number or a date, so that it survives being saved again.
    Text is always quoted, because some spreadsheets also split at semicolons and tabs.
    """
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    file.write("\ufeff")
    for cells in chain([columns], (map(row.get, columns) for row in rows)):
        writer.writerow([_defuse(cell, verbatim) for cell in cells])
        yield file.getvalue()
        file.seek(0)
        file.truncate()


def restore_text(text: str) -> str:
    """Drop the apostrophe that `stream_csv` put in front, even if a space has come before it since."""
    bare = text.lstrip("' ")
    is_defused = text.lstrip(" ").startswith("'") and (_FORMULA.match(bare) or _VALUE.fullmatch(bare))
    return text.replace("'", "", 1) if is_defused else text


def _defuse(value: object, verbatim: bool) -> object:
    if not isinstance(value, str):
        return round(value, 6) if isinstance(value, float) else value
    # Text that only looks defused needs an apostrophe too, or it would lose its own.
    is_risky = _FORMULA.match(value) or (verbatim and _VALUE.fullmatch(value)) or restore_text(value) != value
    return f"'{value}" if is_risky else value
