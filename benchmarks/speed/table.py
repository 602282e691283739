"""The rows of the table, with their targets, and the figures as they come in."""

import math
from collections.abc import Sequence
from enum import Enum

import click


class Row(Enum):
    SIZE = "Pooled responses", ""
    IMPORT = "Import, pool and rank", ""
    IMPORT_RATIO = "Times faster than the fastest peer's import", "4"
    LOOP = "Judge + next while refitting", "median 16 ms, p95 40 ms"
    LOOP_RATIO = "Times faster than ASReview, by the median", "8"
    PAINT = "Key press to next item painted", "p95 50 ms"
    PAINT_DELAYED = "The same with 150 ms of network delay", "p95 50 ms"
    WEIGHT = "The judging page's script and style", "150 kB"
    CLIENTS = "8 clients without pause", "p95 250 ms"
    ASSESSORS = "50 assessors at a human pace", "p95 100 ms"
    DURING_IMPORT = "Judging during an import that doubles the pool", "p95 250 ms"
    DURING_RANK = "Judging during a re-rank", "p95 250 ms"
    DURING_EXPORT = "Judging during an export", "p95 250 ms"
    PAGE = "Slowest page", "200 ms"
    API = "Slowest API list or summary", "200 ms"
    HELP = "`--help`", "0.3 s"
    RESTART = "Restart, until an item is served", "3 s"
    LARGE_SIZE = "Large pool: responses", ""
    LARGE_IMPORT = "Large pool: import", "linear, 3 GB"
    LARGE_LOOP = "Large pool: judge + next while refitting", "1.5 times the small pool"
    LARGE_MEMORY = "Large pool: server and workers, peaks added", "3 GB"
    LARGE_EXPORT = "Large pool: export, half judged", "streamed"


class Table:
    def __init__(self) -> None:
        self._columns: dict[str, dict[Row, str]] = {}

    def add(self, column: str, row: Row, figure: str) -> None:
        self._columns.setdefault(column, {})[row] = figure
        click.echo(f"{column}: {row.value[0]}: {figure}", err=True)

    def write(self) -> str:
        columns = self._columns.values()
        rows = [[*row.value, *(c.get(row, "") for c in columns)] for row in Row if any(row in c for c in columns)]
        header = ["", "Target", *self._columns]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])


def find_quantile(laps: Sequence[float], share: float) -> float:
    return sorted(laps)[math.ceil(share * len(laps)) - 1]


def describe_laps(laps: Sequence[float]) -> str:
    if not laps:
        raise click.ClickException("Nothing was judged.")
    return (
        f"median {find_quantile(laps, 0.5):.1f} ms, p95 {find_quantile(laps, 0.95):.0f} ms, worst {max(laps):,.0f} ms"
    )
