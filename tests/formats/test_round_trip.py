"""Writing and then reading gives back what was written, in every year and for any text."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.formats.keys import explain_unwritable, write_key
from kbpassess.formats.pairs import write_pairs
from kbpassess.formats.runs import write_run
from kbpassess.formats.text import BLANKS
from validation.layouts import LAYOUTS
from validation.records import RIGHT, KeyRow, Run, RunLine, Span
from validation.slots import tac_slots

QUICK = settings(derandomize=True, max_examples=40, deadline=None, database=None)

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
FILLERS = TEXT.map(lambda text: text.translate(dict.fromkeys(b"\t\r\n")).strip(BLANKS)).filter(str.strip)


def pairs(year):
    return st.tuples(st.sampled_from(["Q1", "SF_ENG_77"]), st.sampled_from(sorted(tac_slots(year))))


@st.composite
def responses(draw, year):
    spans = st.builds(Span, st.just(draw(st.sampled_from(["D1", "eng-NG-4.2"]))), *[st.integers(0, 999)] * 2)
    return LAYOUTS[year].cite(
        *draw(pairs(year)), draw(FILLERS), at=draw(spans), entity=draw(spans), justification=draw(spans)
    )


@st.composite
def key_rows(draw, year):
    layout = LAYOUTS[year]
    verdict = draw(st.sampled_from(layout.verdicts))
    marks = {mark.name: draw(st.sampled_from(sorted(mark.choices))) for mark in layout.marks}
    return KeyRow(draw(responses(year)), verdict, draw(st.integers(1, 999_999)) if verdict in RIGHT else 0, marks)


@pytest.mark.parametrize("year", LAYOUTS)
@QUICK
@given(data=st.data())
def test_a_run_survives(read, year, data):
    confidences = st.none() if year < 2012 else st.none() | st.floats(0, 1)
    lines = data.draw(st.lists(st.builds(RunLine, responses(year), confidences, st.just("")), min_size=1, max_size=5))
    run = Run("kestrel2", "kestrel", lines)
    contents = read({"upload": "".join(write_run(run, year))})
    assert (contents.runs, contents.year) == ([run], 2010 if year == 2011 else year)


@pytest.mark.parametrize("year", LAYOUTS)
@QUICK
@given(data=st.data())
def test_a_key_survives(read, year, data):
    rows = sorted(data.draw(st.lists(key_rows(year), min_size=1, max_size=5)), key=lambda row: row.response.pair)
    assert not any(explain_unwritable(row, year) for row in rows)
    contents = read({"upload": "".join(write_key(rows, year))})
    assert (contents.key, contents.year) == (rows, year)


@QUICK
@given(listed=st.lists(pairs(2010) | pairs(2013), min_size=1, unique=True))
def test_pairs_survive(read, listed):
    assert read({"upload": "".join(write_pairs(listed))}).pairs == listed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@QUICK
@given(bodies=st.lists(TEXT, min_size=1, max_size=3))
def test_documents_keep_every_character_so_offsets_hold(read, encoding, bodies):
    documents = {f"D{n}": f'<DOC id="D{n}">\n{body}\n</DOC>' for n, body in enumerate(bodies)}
    markup = '<?xml version="1.0"?>\n' + "\n\n".join(documents.values())
    assert read({"docs.sgm": markup.encode(encoding)}).documents == documents


@QUICK
@given(text=TEXT, escaped=st.booleans())
def test_json_documents_keep_every_character(read, text, escaped):
    line = json.dumps({"id": "D1", "text": text}, ensure_ascii=escaped)
    assert read({"upload": line}).documents == {"D1": text}
