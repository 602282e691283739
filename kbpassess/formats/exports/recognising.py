"""Tells an exported table by its header, whatever it has been named since."""

from collections.abc import Sequence

from kbpassess.formats.exports.rows import name_columns
from kbpassess.formats.grids import is_workbook, open_grids, peek_header
from kbpassess.formats.kinds import Kind
from kbpassess.formats.problems import BadInputError
from kbpassess.formats.text import decode

# Few columns are asked for, so that a table which has lost some is refused as what it is, and not read as a run.
_SIGNS = (
    (Kind.HISTORY, {"aspect", "action_id"}),
    (Kind.KEY_TABLE, {"slot", "verdict", "layout"}),
    (Kind.KEY_TABLE, {"filler", "class", "layout"}),
    (Kind.LINK_TABLE, {"link", "cluster_source"}),
)
_KEY_OUTSIDE_RUNS = (Kind.KEY_TABLE, {"slot", "filler", "verdict", "class"})
_COLUMNS = name_columns(sorted({name for _, names in (*_SIGNS, _KEY_OUTSIDE_RUNS) for name in names}))


def recognise_export(name: str, data: bytes, declared: Kind | None) -> Kind | None:
    if declared in (Kind.DOCUMENTS, Kind.QUERIES):
        return None
    signs = _SIGNS if declared is Kind.RUN else (*_SIGNS, _KEY_OUTSIDE_RUNS)
    found = [_COLUMNS.find(header).keys() for header in _peek_headers(name, data)]
    return next((kind for kind, names in signs if any(columns >= names for columns in found)), None)


def _peek_headers(name: str, data: bytes) -> list[Sequence[object]]:
    try:
        if is_workbook(name):
            return [grid.header for grid in open_grids(name, data, _COLUMNS)]
        return [peek_header(decode(data), _COLUMNS)]
    except BadInputError:  # Whichever reader takes the file says what is wrong with it.
        return []
