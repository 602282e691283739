"""Reads the run tables of one upload, once it is known what their columns hold."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from kbpassess.formats import run_tables
from kbpassess.formats.column_maps import HOW_TO_MAP, Choices, Preview, preview_table, read_column_names
from kbpassess.formats.contents import Contents
from kbpassess.formats.grids import Columns, Grid, is_workbook, list_header, open_grids
from kbpassess.formats.problems import BadInputError, quote
from kbpassess.formats.run_tables import Answer
from kbpassess.formats.runs import strip_extensions

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json")


class _File(NamedTuple):
    name: str
    data: bytes
    is_sure: bool


class RunTables:
    """Holds the files until all have come, because `columns.csv` may be the last."""

    def __init__(self, contents: Contents, choices: Choices) -> None:
        self._contents, self._choices = contents, choices
        self._files: list[_File] = []
        self._names: dict[str, str] = {}

    def add(self, data: bytes, file: str) -> None:
        self._files.append(_File(file, data, is_sure=True))

    def offer(self, data: bytes, file: str) -> bool:
        """Take a file that nothing recognised, if it is a table that could be a run with unusual column names."""
        try:
            is_table = file.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)
            is_table = is_table and _could_be_run(open_grids(file, data, run_tables.COLUMNS)[0])
        except BadInputError:
            return False
        if is_table:
            self._files.append(_File(file, data, is_sure=False))
        return is_table

    def withdraw_offers(self) -> list[str]:
        """Give back the files that were only offered."""
        offered = [file.name for file in self._files if not file.is_sure]
        self._files = [file for file in self._files if file.is_sure]
        return offered

    def add_names(self, data: bytes, file: str) -> None:
        for name, holds in read_column_names(data, file).items():
            if self._names.setdefault(name, holds) != holds:
                raise BadInputError(f"Another file maps the column {quote(name)} differently.", "Keep one of them.")

    def read(self, *, beside_tac_files: bool) -> Iterator[tuple[str, Answer]]:
        """Yield each answer with its file. Beside TAC's files, a table in doubt is not worth a preview."""
        columns = replace(run_tables.COLUMNS, given=self._names)
        if self._names and not self._files:
            message = "There is no run table here for it to describe."
            self._contents.report.warn("columns.csv", None, message, "Give it together with the tables.")
        for file in self._files:
            try:
                yield from self._read_file(file, columns, beside_tac_files=beside_tac_files)
            except BadInputError as error:
                self._contents.report.error(file.name, error.line, error.message, error.remedy)

    def _read_file(self, file: _File, columns: Columns, *, beside_tac_files: bool) -> Iterator[tuple[str, Answer]]:
        report = self._contents.report
        grids = open_grids(file.name, file.data, columns)
        chosen = [grid for grid in grids if _could_be_run(grid) or columns.count_needed(grid.header) >= 2] or grids[:1]
        if not chosen:
            raise BadInputError("The workbook is empty.", "Remove the file, or fill it in.")
        for grid in grids:
            if grid not in chosen:
                message = f"The sheet {quote(grid.sheet)} was passed over."
                report.note(file.name, None, message, "A run's sheet has columns for entity, slot and filler.")
        tables = [preview_table(grid, columns, self._choices) for grid in chosen]
        usable = [(preview, grid) for preview, grid in tables if preview.holds and not preview.problem]
        for preview, grid in tables:
            is_meant = columns.count_needed(grid.header) >= 2 or (file.is_sure and not usable)
            if is_meant or not preview.problem or not beside_tac_files:
                self._keep(preview, f"{file.name} ({grid.sheet})" if len(tables) > 1 else file.name)
            self._report_map(preview, grid, file.name, is_meant=is_meant)
        stem = strip_extensions(PurePosixPath(file.name).name).removesuffix(".json")
        for preview, grid in usable:
            if not preview.rows and len(usable) == 1:
                raise BadInputError("The table has no rows under its header.", "Remove the file, or fill it in.")
            run = grid.sheet if len(usable) > 1 else stem
            places = {name: place for place, name in enumerate(preview.holds) if name}
            for answer in run_tables.read_answers(grid.pick(places, file.name, report), file.name, report, run=run):
                yield file.name, answer

    def _keep(self, preview: Preview, label: str) -> None:
        self._contents.previews.setdefault(preview.id, preview).files.append(label)

    def _report_map(self, preview: Preview, grid: Grid, file: str, *, is_meant: bool) -> None:
        report, table = self._contents.report, f"The sheet {quote(grid.sheet)}" if is_workbook(file) else "The table"
        problem = f"{preview.problem} {list_header(preview.header)}"
        if not preview.holds:
            report.note(file, None, f"{table} was left out, as an admin chose.", "")
        elif preview.problem and is_meant:
            report.error(file, grid.line, problem, HOW_TO_MAP)
        elif preview.problem:
            report.warn(file, grid.line, f"{table} was not read as a run. {problem}", HOW_TO_MAP)


def _could_be_run(grid: Grid) -> bool:
    return len(grid.header) >= len(run_tables.COLUMNS.needed)
