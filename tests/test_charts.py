from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpassess.charts import Dot, Series, draw_chart, draw_dots


def draw(*series, title="Chart", **options):
    return draw_chart(title, series, x_label="Across", y_label="Up", **options)


def list_texts(chart):
    return [text.text for text in ElementTree.fromstring(chart).findall(".//{*}text")]


def test_markup_in_a_label_stays_text():
    chart = draw(Series("<script>&\x01", [0, 1], [0, 1]), title="</svg>")
    assert {"<script>& ", "</svg>"} <= set(list_texts(chart))
    assert "style" not in chart


def test_ticks_are_round_and_cover_the_data():
    texts = list_texts(draw(Series("a", [0, 23_456], [0.1, 0.55]), y_percent=True))
    assert texts[1:7] == ["0", "5,000", "10,000", "15,000", "20,000", "25,000"]
    assert texts[7:14] == ["0%", "10%", "20%", "30%", "40%", "50%", "60%"]


def test_a_long_curve_is_thinned():
    assert len(draw(Series("a", range(100_000), range(100_000)))) < 12_000


def test_a_tenth_series_is_refused():
    with pytest.raises(ValueError, match="9 series"):
        draw(*[Series("a", [], [])] * 10)


@given(
    st.lists(st.tuples(st.floats(width=32), st.floats(width=32)), max_size=5),
    st.sampled_from(["line", "dashed", "dots"]),
)
def test_any_points_give_finite_coordinates(points, kind):
    chart = draw(Series("a", [x for x, _ in points], [y for _, y in points], kind))
    paths = "".join(path.get("d") for path in ElementTree.fromstring(chart).findall(".//{*}path"))
    assert "nan" not in paths
    assert "inf" not in paths


def test_a_dots_area_follows_its_size_and_its_label_stays_text():
    dots = [Dot("<a>", 0.2, 0.3, size=400), Dot("b", 0.8, 0.6, size=100, estimate=(0.8, 0.7))]
    chart = ElementTree.fromstring(draw_dots("T", dots, x_label="x", y_label="y", ring="Guess"))
    assert [float(circle.get("r")) for circle in chart.findall("{*}circle")[:2]] == [16, 8]
    assert {"<a>", "b", "Guess"} <= {text.text for text in chart.findall("{*}text")}
