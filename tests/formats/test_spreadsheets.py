import csv
import io

import pytest

from kbpassess.formats.spreadsheets import write_csv


def read_cell(value):
    return list(csv.reader(io.StringIO(write_csv(["a"], [{"a": value}]), newline="")))[1][0]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert read_cell(text) == f"'{text}"


@pytest.mark.parametrize(("value", "cell"), [(-0.25, "-0.25"), (None, ""), ('Ø, "a"\nb;=1', 'Ø, "a"\nb;=1')])
def test_numbers_and_other_text_are_unchanged(value, cell):
    assert read_cell(value) == cell
