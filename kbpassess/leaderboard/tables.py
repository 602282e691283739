"""A board as flat rows, which pages, CSV files, reports and the API all show."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import Http404

from kbpassess.evaluations.models import Evaluation
from kbpassess.leaderboard.models import Board, Entry, Error
from linking.names import fold
from validation.audit.estimates import Interval
from validation.comparison.bootstrap import MEASURES

Row = dict[str, Any]

_ENDS = ("_low", "", "_high")
_COUNTS = ["responses", "unjudged", "right", "answers"]
_BOUNDED = [name + end for name in MEASURES for end in sorted(_ENDS, key=len)]
_ERRORS = ["run", *Error._fields]

SLOT_COLUMNS = {
    "runs": [
        "rank",
        "run",
        "team",
        *_COUNTS,
        "mean_confidence",
        *_BOUNDED,
        "estimate",
        *(f"estimated_{c}" for c in _BOUNDED),
    ],
    "parts": ["run", "team", "part", *_COUNTS, *MEASURES, "estimate", *(f"estimated_{name}" for name in MEASURES)],
    "errors": _ERRORS,
}
LINK_COLUMNS = {
    "runs": ["rank", "run", "team", "mentions", "right", "accuracy", "accuracy_low", "accuracy_high"],
    "parts": ["run", "team", "measure", "part", *MEASURES],
    "errors": _ERRORS,
}


def list_columns(evaluation: Evaluation, table: str) -> list[str]:
    return (LINK_COLUMNS if evaluation.is_linking else SLOT_COLUMNS)[table]


def spread(intervals: Iterable[Interval], *, names: Sequence[str] = MEASURES, prefix: str = "") -> dict[str, float]:
    """Give each interval three columns, such as `f1_low`, `f1` and `f1_high`."""
    named = zip(names, intervals, strict=True)
    return {prefix + name + end: value for name, one in named for end, value in zip(_ENDS, one, strict=True)}


def list_runs(board: Board, filters: Mapping[str, Any]) -> list[Row]:
    """Best first. Runs with the same score share a rank."""
    rows: list[Row] = []
    ranks: dict[float, int] = {}
    for place, (run, team, figures) in enumerate(board.entries.order_by("pk").values_list("name", "team", "figures")):
        rank = ranks.setdefault(figures.get("f1", figures.get("accuracy")), place + 1)
        rows.append({"rank": rank, "run": run, "team": team, **figures})
    return _keep(rows, filters, ["team"])


def list_parts(board: Board, filters: Mapping[str, Any]) -> list[Row]:
    """Run by run, best run first."""
    entries = board.entries.order_by("pk").values_list("name", "team", "parts")
    rows = [{"run": run, "team": team, **part} for run, team, parts in entries for part in parts]
    return _keep(rows, filters, ["run", "team", "part", "measure"])


def list_errors(board: Board, filters: Mapping[str, Any]) -> list[Row]:
    """Of one run, in the order of the queries."""
    entry = find_entry(board, filters.get("run", ""))
    return filter_errors([{"run": entry.name, **error._asdict()} for error in entry.list_errors()], filters)


def filter_errors(rows: list[Row], filters: Mapping[str, Any]) -> list[Row]:
    rows = _keep(rows, filters, ["kind", "part"])
    if words := fold(filters.get("q", "")):
        return [row for row in rows if words in fold(" ".join(row[c] for c in ("query", "name", "given", "expected")))]
    return rows


def find_entry(board: Board, run: str) -> Entry:
    entry = board.entries.defer("parts").filter(name=run).first()
    if entry is None:
        raise Http404("No run of that name has been scored.")
    return entry


def _keep(rows: list[Row], filters: Mapping[str, Any], columns: Sequence[str]) -> list[Row]:
    for column in filters.keys() & columns:
        rows = [row for row in rows if row.get(column) == filters[column]]
    return rows


TABLES = {"runs": list_runs, "parts": list_parts, "errors": list_errors}
