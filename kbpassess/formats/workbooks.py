"""The cells of an xlsx workbook, as the text that its author saw."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime, time
from typing import Any

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError
from kbpassess.formats.sources import open_zipped

Cells = tuple[int, Sequence[object]]
"""A row's number and its values. A cell without a usable value holds the error to raise if it is needed."""


def read_workbook(data: bytes) -> dict[str, list[Cells]]:
    """Return the filled rows of each visible sheet."""
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    try:
        _check_size(data)
        with (
            warnings.catch_warnings(action="ignore"),  # They are about styles and extensions, which we do not read.
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
            closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            sheets = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: list(_read_sheet(sheet, formulas[sheet.title])) for sheet in sheets}
    except BadInputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and raises a dozen others.
        message = "The file is a spreadsheet that is damaged or protected by a password."
        raise BadInputError(message, "Save it again as xlsx or CSV.") from error


def _check_size(data: bytes) -> None:
    """zipfile never yields more of a member than the size that it declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(info.file_size for info in archive.infolist()) > limits.WORKBOOK_BYTES:
            size = limits.WORKBOOK_BYTES // limits.MEGABYTE
            raise BadInputError(f"The spreadsheet is over {size:,} MB unpacked.", "Save it as CSV.")
        for info in archive.infolist():
            with open_zipped(archive, info):  # Refuses the methods that would unpack more.
                pass


def _read_sheet(values: Any, formulas: Any) -> Iterator[Cells]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs declare too few rows.
    count = 0
    for number, (row, sources) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        count += len(row) + 1
        if count > limits.CELLS:
            raise BadInputError(f"A sheet has over {limits.CELLS:,} cells.", "Save it as CSV.")
        cells = [_read_cell(cell, source) for cell, source in zip(row, sources, strict=True)]
        if any(str(cell).strip() for cell in cells):
            yield number, cells


def _read_cell(cell: Any, source: Any) -> str | BadInputError:
    from openpyxl.utils.escape import unescape

    if cell.data_type == "e":
        return BadInputError(f"Cell {cell.coordinate} shows the error {cell.value}.", "Correct or empty the cell.")
    match cell.value:
        case None if source.data_type == "f" and cell.data_type == "n":
            message = f"Cell {source.coordinate} holds a formula whose value was never saved."
            return BadInputError(message, "Open the file in a spreadsheet program, and save it again.")
        case None:
            return ""
        case bool(flag):
            return str(flag).lower()
        case datetime() as moment:
            return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
        case int(number) | float(number) if "%" in cell.number_format:
            return f"{number * 100:.15g}%"
        case int(number) if set(cell.number_format) == {"0"}:  # Postal codes and ids keep their leading zeros so.
            return str(number).zfill(len(cell.number_format))
        case float(number):
            return f"{number:.15g}"
        case value:
            return unescape(str(value))
