from datetime import datetime

from kbpassess.charts import Series, draw_chart
from kbpassess.dashboard.records import Throughput


def draw_throughput(throughput: Throughput) -> str:
    start, unit, verdicts = throughput
    series = [Series("Whole team", range(1, len(verdicts) + 1), verdicts)]
    since = f"{unit.capitalize()}s from {datetime.fromisoformat(start):%d %b %Y, %H:%M %Z}"
    return draw_chart("Throughput", series, x_label=since, y_label=f"Verdicts per {unit}")


def draw_corrections(curve: list[list[int]]) -> str:
    series = [Series("Found", [reviewed for reviewed, _ in curve], [found for _, found in curve])]
    return draw_chart("Discovery", series, x_label="Mentions reviewed", y_label="Corrections to the linker")
