from datetime import UTC, datetime
from random import Random
from uuid import UUID

import pytest

from kbpassess.formats.collection import read_collection
from kbpassess.formats.exports.history import Act, Step, Subject, write_history
from kbpassess.formats.exports.keys import write_key_table
from kbpassess.formats.exports.links import write_link_table
from kbpassess.formats.folder import read_folder
from kbpassess.formats.spreadsheets import restore_text, stream_csv
from linking.records import Link, Mention
from tests import quill
from tests.exports.saving import BREAKS, PIECES, SAVINGS, draw_text, read_rows, write_rows
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Response, Verdict

savings = pytest.mark.parametrize(("format", "save"), SAVINGS.values(), ids=SAVINGS)
ROW = KeyRow(Response("Q1", "per:age", "52", "D1", "3-12"), Verdict.CORRECT, 1)
KEY = "".join(write_key_table([ROW], LAYOUTS[2013], {"Q1": "Maren Quill"}, "csv"))


def read(folder, files, **options):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_folder(folder, **options)


def list_errors(contents):
    return [str(problem) for problem in contents.report.problems if problem.severity == "error"]


@pytest.mark.parametrize("verbatim", [True, False])
def test_no_cell_is_a_formula_and_each_is_restored(verbatim):
    dice = Random(1)
    texts = [draw_text(dice, PIECES + BREAKS) for _ in range(5000)]
    cells = [row["a"] for row in read_rows("".join(stream_csv(["a"], ({"a": t} for t in texts), verbatim=verbatim)))]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]
    assert list(map(restore_text, cells)) == texts


def test_only_text_that_a_spreadsheet_would_rewrite_is_marked():
    marked = ["007", "3-12", "1990-05-01", "May 5", "1e5", "true", "5%"]
    plain = ["Apollo 1", "May", "D1:3-12", "E0086", "'tis"]
    rows = read_rows("".join(stream_csv(["a"], ({"a": text} for text in marked + plain), verbatim=True)))
    assert [row["a"] for row in rows] == [f"'{text}" for text in marked] + plain


@savings
@pytest.mark.parametrize("year", LAYOUTS)
def test_a_key_is_read_as_it_was_written(tmp_path, year, format, save):
    dice, layout, key = Random(year), LAYOUTS[year], []
    for number in range(60):
        filler, quote = draw_text(dice).strip(" ") or "x", draw_text(dice, PIECES + BREAKS).strip(" ")
        response = Response("007", "per:age", filler, f"{number}e3", "3-12", "", "1-2,4-9", quote)
        verdict = dice.choice(layout.verdicts)
        marks = {mark.name: dice.choice(list(mark.choices)) for mark in layout.marks}
        key.append(KeyRow(response, verdict, dice.randint(1, 9) * (verdict in layout.classed), marks))
    text = "".join(write_key_table(key, layout, {"007": draw_text(dice)}, format))
    contents = read(tmp_path, {f"saved.{format}": save(text)})
    assert (list_errors(contents), contents.year, contents.key) == ([], year, key)


@savings
def test_links_are_read_as_they_were_written(tmp_path, format, save):
    dice = Random(2)
    links = {f"{n}-1": Link("".join(draw_text(dice).split()) or "NIL7", "PER", None, "NW") for n in range(200)}
    rows = [(Mention(q, draw_text(dice), "D1"), link, draw_text(dice), "person", "") for q, link in links.items()]
    contents = read(tmp_path, {f"saved.{format}": save("".join(write_link_table(rows, format)))})
    assert (contents.report.problems, contents.links, contents.link_runs) == ([], links, [])


@savings
def test_a_history_is_read_as_it_was_written(tmp_path, format, save):
    dice, steps = Random(3), []
    for number in range(200):
        texts = [draw_text(dice, PIECES + BREAKS) for _ in range(11)]
        act = Act(UUID(int=number), datetime(2025, 3, 9, microsecond=number, tzinfo=UTC), "@ada", 1, "flag", None)
        steps.append(Step(act, Subject("response", *texts[:9]), "flag", texts[9], {"note": texts[10]}))
    contents = read(tmp_path, {f"saved.{format}": save("".join(write_history(steps, format, is_linking=False)))})
    assert list_errors(contents) == []
    assert [step for _, step in contents.history.steps] == steps


@pytest.mark.parametrize("name", ["key.csv", "key.tsv", "key/a.csv", "runs/a.csv", "results.csv"])
def test_a_key_table_is_never_taken_for_a_run(tmp_path, name):
    contents = read(tmp_path, {name: KEY})
    assert (len(contents.key), contents.runs) == (1, [])
    left_out = read_folder(tmp_path, without_key=True)
    assert (left_out.key, left_out.runs) == ([], [])


def test_spaces_after_separators_change_nothing(tmp_path):
    rows = [{name: f" {cell}" for name, cell in row.items()} for row in read_rows(KEY)]
    assert [row.response for row in read(tmp_path, {"key.csv": write_rows(rows)}).key] == [ROW.response]


def test_commands_take_a_key_table_for_the_key(tmp_path):
    read(tmp_path, {**quill.FILES, "key.csv": KEY})
    collection = read_collection(tmp_path)
    assert ([row.response for row in collection.key], len(collection.runs)) == ([ROW.response], 2)


@pytest.mark.parametrize(
    ("column", "cell", "error"),
    [
        ("verdict", "maybe", "key.csv:2: error: The verdict is “maybe”."),
        ("class", "A", "key.csv:2: error: The class “A” is not a whole number."),
        ("layout", "1999", "key.csv:2: error: The layout is “1999”."),
        ("filler", "a\nb", "key.csv:2: error: “a\\nb” holds a TAB or a line break."),
        ("filler", None, "key.csv:1: error: No column holds the filler."),
        ("layout", None, "key.csv:1: error: No column holds the layout."),
    ],
)
def test_a_damaged_key_table_is_refused_by_line(tmp_path, column, cell, error):
    row = {name: value for name, value in (read_rows(KEY)[0] | {column: cell}).items() if value is not None}
    (found,) = list_errors(read(tmp_path, {"key.csv": write_rows([row])}))
    assert found.startswith(error)
