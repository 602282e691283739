"""The dashboard's figures. They are tuples, so a survey stores them as JSON arrays."""

from typing import Any, NamedTuple

from kbpassess.quality.figures import restore_rating
from kbpassess.quality.ratings import Rating


class Coverage(NamedTuple):
    name: str
    done: int
    total: int


class Throughput(NamedTuple):
    """`verdicts` has a count for each `unit` of time from `start`, which is in ISO 8601."""

    start: str
    unit: str
    verdicts: list[int]


class Agreement(NamedTuple):
    items: int
    kappa: float | None
    alpha: float | None


class Figures(NamedTuple):
    """`pace` is in seconds a verdict. Only linking has `corrections`: pairs of reviewed and corrected."""

    total: int
    done: int
    seconds_owed: int
    open_cases: int
    pace: float | None
    agreement: Agreement
    assessors: list[Rating]
    throughput: Throughput | None
    corrections: list[list[int]]


def restore_figures(stored: list[Any]) -> Figures:
    figures = Figures._make(stored)
    return figures._replace(
        agreement=Agreement._make(figures.agreement),
        assessors=[restore_rating(list(row)) for row in figures.assessors],
        throughput=Throughput._make(figures.throughput) if figures.throughput else None,
    )
