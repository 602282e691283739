"""Turns a version's stored diagnostics into what the model page draws."""

from collections.abc import Sequence
from typing import NamedTuple

from kbpassess.charts import Series, draw_chart
from kbpassess.ranking.diagnostics import Band


class Calibration(NamedTuple):
    chart: str
    judged: int
    expected: float
    right: int


class Bar(NamedTuple):
    """`start` and `length` lie on an axis from -1 to 1."""

    name: str
    weight: float
    start: float
    length: float


def draw_calibration(bands: Sequence[Band]) -> Calibration | None:
    if not bands:
        return None
    observed = Series("Verdicts", [b["forecast"] for b in bands], [b["right"] / b["judged"] for b in bands], "dots")
    chart = draw_chart(
        "Confidence against outcome",
        [observed, Series("Perfect calibration", [0, 1], [0, 1], "dashed")],
        x_label="Confidence before the verdict",
        y_label="Share that proved right",
        x_percent=True,
        y_percent=True,
    )
    expected = sum(band["forecast"] * band["judged"] for band in bands)
    return Calibration(chart, sum(band["judged"] for band in bands), expected, sum(band["right"] for band in bands))


def scale_bars(features: Sequence[tuple[str, float]]) -> list[Bar]:
    longest = max((abs(weight) for _, weight in features), default=0.0)
    return [Bar(name, weight, min(weight, 0) / longest, abs(weight) / longest) for name, weight in features if weight]
