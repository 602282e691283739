"""Writes CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """Text that could be taken for a formula gets an apostrophe in front. The byte order mark says that it is UTF-8.

    Text is always quoted, because some spreadsheets also split at semicolons and tabs.
    """
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_defuse, columns))
    writer.writerows([_defuse(row.get(column)) for column in columns] for row in rows)
    return "\ufeff" + file.getvalue()


def restore_text(text: str) -> str:
    """Drop the apostrophe that `write_csv` put in front."""
    return text[1:] if text.startswith("'") and _defuse(text[1:]) == text else text


def _defuse(value: object) -> object:
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return f"'{value}"
    return round(value, 6) if isinstance(value, float) else value
