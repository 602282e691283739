"""Which column of a run table holds what: as recognised, as `columns.csv` says, or as an admin chose."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from kbpassess.formats import run_tables
from kbpassess.formats.grids import Columns, Grid, fold_name, open_grids, spell
from kbpassess.formats.problems import BadInputError, quote
from kbpassess.formats.sources import clean_name

ColumnMap = list[str]
"""The field in each column, or "" for a column to pass over. An empty list leaves the whole table out."""

FIELDS = tuple(run_tables.COLUMNS.names)
HOW_TO_MAP = (
    "Put a columns.csv beside the runs, with the header column,holds and a line such as Guess,filler for each column "
    f"in doubt. A column holds one of: {', '.join(FIELDS)}, nothing."
)

_FILE_COLUMNS = Columns({"column": "column | name", "holds": "holds | field meaning"}, needed=("column", "holds"))
_ROWS_SHOWN = 4
_LENGTH_SHOWN = 120


@dataclass(frozen=True)
class Choices:
    """Maps by the id of their header. A `columns.csv` yields to those `confirmed`, and overrules those `remembered`."""

    confirmed: Mapping[str, ColumnMap] = field(default_factory=dict)
    remembered: Mapping[str, ColumnMap] = field(default_factory=dict)


@dataclass
class Preview:
    """The start of the tables that share a header. `problem` says why `holds` cannot be used as it is."""

    id: str
    files: list[str]
    header: list[str]
    rows: list[list[str]]
    holds: ColumnMap
    problem: str
    is_remembered: bool


def read_column_names(data: bytes, file: str) -> dict[str, str]:
    """Return what `columns.csv` says each column holds, by folded name."""
    grid, names = open_grids(file, data, _FILE_COLUMNS)[0], dict[str, str]()
    if _FILE_COLUMNS.count_needed(grid.header) < 2:
        raise BadInputError("The file does not start with the header column,holds.", HOW_TO_MAP, grid.line)
    places = _FILE_COLUMNS.match(grid.header, grid.line)
    for number, cells in grid.rows:
        name, given = (spell(cells[place], part) if place < len(cells) else "" for part, place in places.items())
        holds = "" if fold_name(given) == "nothing" else fold_name(given)
        if holds and holds not in FIELDS:
            raise BadInputError(f"A column cannot hold {quote(given)}.", HOW_TO_MAP, number)
        if names.setdefault(fold_name(name), holds) != holds:
            raise BadInputError(f"The column {quote(name)} is listed twice.", "Keep one of the lines.", number)
    return names


def identify_header(header: Sequence[object]) -> str:
    return hashlib.sha256("\t".join(map(fold_name, header)).encode()).hexdigest()[:12]


def preview_table(grid: Grid, columns: Columns, choices: Choices) -> tuple[Preview, Grid]:
    """Return the table's start with the best map that is known, and the table with its rows still to be read."""
    header_id, header = identify_header(grid.header), list(map(_show, grid.header))
    is_named = any(fold_name(cell) in columns.given for cell in grid.header)
    remembered = None if is_named else choices.remembered.get(header_id)
    if not remembered and columns.count_needed(grid.header) == len(columns.needed):
        remembered = None  # Leaving a run out once does not mean that later ones should vanish.
    holds = choices.confirmed.get(header_id, remembered)
    if holds is None:
        found = {place: name for name, places in columns.find(grid.header).items() for place in places}
        holds = [found.get(place, "") for place in range(len(header))]
    rows = list(grid.rows)
    shown = [[*map(_show, cells), *[""] * len(header)][: len(header)] for _, cells in islice(rows, _ROWS_SHOWN)]
    preview = Preview(header_id, [], header, shown, holds, find_problem(header, holds), holds == remembered)
    return preview, replace(grid, rows=iter(rows))


def find_problem(header: Sequence[str], holds: ColumnMap) -> str:
    """Say why a table cannot be read by this map, if it cannot."""
    if not holds:
        return ""
    if len(holds) != len(header):
        return f"The table has {len(header):,} columns, but the mapping has {len(holds):,}."
    problems = []
    if missing := [name for name in run_tables.COLUMNS.needed if name not in holds]:
        problems.append(f"No column holds the {' or the '.join(missing)}.")
    for name in FIELDS:
        if len(rivals := [quote(cell) for cell, held in zip(header, holds, strict=True) if held == name]) > 1:
            problems.append(f"{' and '.join(rivals[:5])} could each hold the {name}.")
    return " ".join(problems)


def _show(cell: object) -> str:
    text = cell.message if isinstance(cell, BadInputError) else "" if cell is None else str(cell)
    return clean_name(text if len(text) <= _LENGTH_SHOWN else text[:_LENGTH_SHOWN] + "…")
