"""Draws line and dot charts as SVG, for pages and for files.

A template links `css/charts.css` in its `head` block and writes `{{ chart|safe }}`: a chart escapes its own text.
Looks are set by attributes, which a strict content security policy allows. They give a file dark ink on white,
and the style sheet replaces them with the page's colours.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

Point = tuple[float, float]

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 720, 64, 696, 40, 330
_LEGEND_TOP, _LEGEND_ROW, _LEGEND_COLUMNS, _LABEL_LENGTH = 394, 20, 3, 30
_MOST_TICKS = 8
_CLOSEST_PIXELS = 1.5
_MARKS_ON_A_LINE = 6
_RADIUS, _LARGEST_RADIUS, _LETTER_WIDTH, _LINE_HEIGHT = 4, 16, 6.5, 12

# Colours after Okabe and Ito and after Paul Tol. Each has a shape of its own, so that none relies on colour.
_LOOKS = (
    ("#0072b2", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z"),
    ("#d55e00", "m-3-3h6v6h-6z"),
    ("#008a65", "m0-4.5l4 7.5h-8z"),
    ("#b8568c", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z"),
    ("#b07a00", "m0 4.5l4-7.5h-8z"),
    ("#332288", "m-1.2-4.2h2.4v3h3v2.4h-3v3h-2.4v-3h-3v-2.4h3z"),
    ("#3a97cf", "m4.5 0l-7.5 4v-8z"),
    ("#882255", "m-4-4h8l-8 8h8z"),
    ("#6b6f76", "m-4.5 0l7.5 4v-8z"),
)


class Series(NamedTuple):
    """Points that are not finite are left out. A `dashed` line has no marks, which suits a reference or a bound."""

    label: str
    x: Iterable[float]
    y: Iterable[float]
    kind: Literal["line", "dashed", "dots"] = "line"


class Dot(NamedTuple):
    """A named point. Its area follows `size`, and a ring marks its `estimate`."""

    label: str
    x: float
    y: float
    size: int | None = None
    estimate: Point | None = None


@dataclass(frozen=True)
class _Axis:
    """Its first and last tick lie at the pixels `start` and `end`."""

    ticks: list[float]
    start: float
    end: float
    is_percent: bool

    def place(self, value: float) -> float:
        return self.start + (self.end - self.start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def spell(self, tick: float) -> str:
        return f"{100 * tick:,.10g}%" if self.is_percent else f"{tick:,.10g}"


def draw_chart(
    title: str,
    series: Sequence[Series],
    *,
    x_label: str,
    y_label: str,
    x_percent: bool = False,
    y_percent: bool = False,
) -> str:
    """Return one `svg` element, with up to nine series. Both axes include 0; a percent axis shows 0.5 as 50%."""
    if len(series) > len(_LOOKS):
        raise ValueError(f"A chart can tell {len(_LOOKS)} series apart, not {len(series)}.")
    curves = [[(float(x), float(y)) for x, y in zip(s.x, s.y, strict=True) if math.isfinite(x + y)] for s in series]
    across = _Axis(_choose_ticks([x for curve in curves for x, _ in curve]), _LEFT, _RIGHT, x_percent)
    up = _Axis(_choose_ticks([y for curve in curves for _, y in curve]), _BOTTOM, _TOP, y_percent)
    height = _LEGEND_TOP + _LEGEND_ROW * math.ceil(len(series) / _LEGEND_COLUMNS)
    description = f"{y_label} against {x_label}. Shows {'; '.join(s.label for s in series) or 'nothing yet'}."
    drawn = [
        _draw_series(number, one, [(across.place(x), up.place(y)) for x, y in curve])
        for number, (one, curve) in enumerate(zip(series, curves, strict=True))
    ]
    # The first series lies on top.
    return _frame(title, description, height, [*_draw_axes(across, up, x_label, y_label), *reversed(drawn)])


def draw_dots(title: str, dots: Sequence[Dot], *, x_label: str, y_label: str, ring: str = "") -> str:
    """Return one `svg` element. Earlier dots get their labels first, while there is room; all name themselves on hover.

    `ring` says in the legend what the estimates are.
    """
    points = [point for dot in dots for point in ((dot.x, dot.y), dot.estimate) if point]
    across = _Axis(_choose_ticks([x for x, _ in points]), _LEFT, _RIGHT, False)
    up = _Axis(_choose_ticks([y for _, y in points]), _BOTTOM, _TOP, False)
    largest = max((dot.size or 0 for dot in dots), default=0)
    marks, circles = [], []
    for dot in dots:
        x, y = across.place(dot.x), up.place(dot.y)
        radius = max(2, _LARGEST_RADIUS * math.sqrt((dot.size or 0) / largest)) if largest else _RADIUS
        if dot.estimate:
            marks.append(_draw_ring((x, y), (across.place(dot.estimate[0]), up.place(dot.estimate[1]))))
        tip = f"{dot.label}: {dot.x:.3f}, {dot.y:.3f}" + (f", {dot.size:,} answers" if dot.size else "")
        marks.append(_draw_dot((x, y), radius, tip))
        circles.append((x, y, radius))
    keys = [_draw_dot((_LEFT, _LEGEND_TOP), _RADIUS, "A run")]
    keys.append(
        _write(f"A run; the largest gave {largest:,} answers" if largest else "A run", _LEFT + 12, _LEGEND_TOP + 4)
    )
    if ring:
        middle = (_LEFT + _RIGHT) / 2
        keys += [
            _draw_ring((middle, _LEGEND_TOP), (middle + 20, _LEGEND_TOP)),
            _write(ring, middle + 32, _LEGEND_TOP + 4),
        ]
    description = f"{y_label} against {x_label}. Shows {'; '.join(dot.label for dot in dots) or 'nothing yet'}."
    drawn = [*_draw_axes(across, up, x_label, y_label), *marks, *_label_dots(dots, circles), *keys]
    return _frame(title, description, _LEGEND_TOP + _LEGEND_ROW, drawn)


def _draw_dot(at: Point, radius: float, tip: str) -> str:
    return (
        f'<circle class="chart-series-1" color="{_LOOKS[0][0]}" cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="{radius:.1f}"'
        f' fill="currentColor" fill-opacity="0.55" stroke="currentColor"><title>{_escape(tip)}</title></circle>'
    )


def _draw_ring(start: Point, at: Point) -> str:
    return (
        f'<g class="chart-series-2" color="{_LOOKS[1][0]}" fill="none" stroke="currentColor">'
        f'<path d="M{start[0]:.1f} {start[1]:.1f}L{at[0]:.1f} {at[1]:.1f}" stroke-opacity="0.4"/>'
        f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="{_RADIUS}" stroke-width="1.5"/></g>'
    )


def _label_dots(dots: Sequence[Dot], circles: Sequence[tuple[float, float, float]]) -> Iterator[str]:
    """Put each label on the first side of its dot where it stays inside the chart and covers no dot or label."""
    taken = [(x - radius, x + radius, y, radius) for x, y, radius in circles]
    half = _LINE_HEIGHT / 2
    for dot, (x, y, radius) in zip(dots, circles, strict=True):
        text = _shorten(dot.label)
        width = _LETTER_WIDTH * len(text)
        for edge, start, anchor in [
            (x + radius + 3, x + radius + 3, "start"),
            (x - radius - 3, x - radius - 3 - width, "end"),
        ]:
            is_covering = any(
                left - width < start < right and abs(y - at) < half + reach for left, right, at, reach in taken
            )
            if _LEFT <= start <= _WIDTH - width and not is_covering:
                taken.append((start, start + width, y, half))
                yield _write(text, edge, y + 4, f'text-anchor="{anchor}"')
                break


def _shorten(label: str) -> str:
    return label if len(label) <= _LABEL_LENGTH else label[: _LABEL_LENGTH - 1] + "…"


def _frame(title: str, description: str, height: int, drawn: Iterable[str]) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" viewBox="0 0 {_WIDTH} {height}"'
        ' color="#1c1f24" fill="currentColor" font-family="system-ui, sans-serif" font-size="12">',
        f"<title>{_escape(title)}</title><desc>{_escape(description)}</desc>",
        f'<rect class="chart-paper" width="{_WIDTH}" height="{height}" fill="#fff"/>',
        _write(title, _LEFT, 22, 'font-size="14" font-weight="600"'),
        *drawn,
        "</svg>\n",
    ]
    return "\n".join(parts)


def _choose_ticks(values: Sequence[float]) -> list[float]:
    low, high = min([0.0, *values]), max([0.0, *values])
    if low == high:
        high = 1.0
    rough = (high - low) / _MOST_TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * (1 - 1e-9))
    return [step * n for n in range(math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)) + 1)]


def _draw_axes(across: _Axis, up: _Axis, x_label: str, y_label: str) -> Iterator[str]:
    grid = [f"M{across.place(tick):.1f} {_TOP}V{_BOTTOM}" for tick in across.ticks]
    grid += [f"M{_LEFT} {up.place(tick):.1f}H{_RIGHT}" for tick in up.ticks]
    yield f'<path d="{"".join(grid)}" fill="none" stroke="currentColor" stroke-opacity="0.12"/>'
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="currentColor" stroke-opacity="0.45"/>'
    yield '<g class="chart-axes" color="#5b6069" fill="currentColor" text-anchor="middle">'
    yield from (_write(across.spell(tick), across.place(tick), _BOTTOM + 18) for tick in across.ticks)
    yield from (_write(up.spell(tick), _LEFT - 8, up.place(tick) + 4, 'text-anchor="end"') for tick in up.ticks)
    yield _write(x_label, (_LEFT + _RIGHT) / 2, _BOTTOM + 38)
    yield _write(y_label, -(_TOP + _BOTTOM) / 2, 14, 'transform="rotate(-90)"')
    yield "</g>"


def _draw_series(number: int, series: Series, points: list[Point]) -> str:
    """Return the series with its entry in the legend."""
    colour, shape = _LOOKS[number]
    row, column = divmod(number, _LEGEND_COLUMNS)
    x, y = _LEFT + column * (_RIGHT - _LEFT) / _LEGEND_COLUMNS, _LEGEND_TOP + row * _LEGEND_ROW
    lines: list[list[Point]] = [] if series.kind == "dots" else [_thin(points), [(x, y), (x + 26, y)]]
    marks: list[Point] = [] if series.kind == "dashed" else [(x + 13, y)]
    if series.kind == "dots" or len(points) == 1:
        marks += points
    elif series.kind == "line":
        marks += _space_marks(lines[0], number)
    path = "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in lines if line)
    shapes = "".join(dict.fromkeys(f"M{x:.1f} {y:.1f}{shape}" for x, y in marks))
    dashes = ' stroke-dasharray="6 4"' if series.kind == "dashed" else ""
    return (
        f'<g class="chart-series-{number + 1}" color="{colour}"><title>{_escape(series.label)}</title>'
        f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="1.75" stroke-linejoin="round"{dashes}/>'
        f'<path d="{shapes}" fill="currentColor"/></g>{_write(_shorten(series.label), x + 32, y + 4)}'
    )


def _thin(points: list[Point]) -> list[Point]:
    """Drop the points that nobody could tell from the one before."""
    kept = points[:1]
    for point in points[1:-1]:
        if math.dist(point, kept[-1]) >= _CLOSEST_PIXELS:
            kept.append(point)
    return kept + points[1:][-1:]


def _space_marks(points: list[Point], number: int) -> list[Point]:
    """Pick a few points, starting further along for each series so that lines that coincide still show their marks."""
    stride = len(points) // _MARKS_ON_A_LINE
    return points if stride < 3 else points[stride * (number + 1) // (len(_LOOKS) + 1) :: stride]


def _write(text: str, x: float, y: float, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{_escape(text)}</text>'


def _escape(text: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(character if character.isprintable() else " " for character in text))
