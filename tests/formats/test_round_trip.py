"""Writing and then reading gives back what was written, in every year and for any text."""

import csv
import io
import json
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.formats.keys import explain_unwritable, write_key
from kbpassess.formats.pairs import write_pairs
from kbpassess.formats.runs import write_run
from kbpassess.formats.slot_tables import write_slots
from kbpassess.formats.text import BLANKS
from kbpassess.formats.verdicts import write_whole_run
from tests.years import ONE_HOP_YEARS
from validation.layouts import LAYOUTS
from validation.records import RIGHT, KeyRow, Query, Run, RunLine, Span
from validation.slots import ENTITY_TYPES, FILLER_TYPES, Slot, tac_slots

QUICK = settings(derandomize=True, max_examples=40, deadline=None, database=None)

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)
FILLERS = TEXT.map(lambda text: text.translate(dict.fromkeys(b"\t\r\n")).strip(BLANKS)).filter(str.strip)
# One line, with single spaces between its words.
PHRASES = st.lists(st.text(st.characters(categories="LMNPS"), min_size=1, max_size=8), min_size=1, max_size=4).map(
    " ".join
)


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


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
@QUICK
@given(data=st.data())
def test_a_run_survives(read, year, data):
    confidences = st.none() if year < 2012 else st.none() | st.floats(0, 1)
    lines = data.draw(
        st.lists(st.builds(RunLine, responses(year), confidences, st.just(""), st.just("")), min_size=1, max_size=5)
    )
    run = Run("kestrel2", "kestrel", lines)
    contents = read({"upload": "".join(write_run(run, year))})
    assert (contents.runs, contents.year) == ([run], 2010 if year == 2011 else year)


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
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


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
@QUICK
@given(data=st.data())
def test_a_merged_run_survives_among_its_nil_lines(read, year, data):
    lines = [RunLine(response) for response in data.draw(st.lists(responses(year), min_size=1, max_size=4))]
    written = write_whole_run(Run("merged", "merged", lines), data.draw(st.lists(pairs(year), max_size=4)), year)
    (run,) = read({"upload": "".join(written)}).runs
    assert (run.name, run.lines) == ("merged", sorted(lines, key=lambda line: line.response.pair))


@QUICK
@given(
    query=st.builds(
        Query,
        id=st.from_regex(r"[\w.&<'-]{1,9}", fullmatch=True),
        name=PHRASES,
        entity_type=st.sampled_from(ENTITY_TYPES),
        docid=PHRASES,
        beg=st.integers(0, 10**8),
        end=st.integers(0, 10**8),
        nodeid=PHRASES,
        ignore=st.lists(st.sampled_from(sorted(tac_slots(2013))), max_size=3).map(tuple),
    )
)
def test_a_query_survives(read, query):
    fields = {tag: getattr(query, tag) for tag in ("name", "docid", "beg", "end", "nodeid")}
    fields |= {"enttype": query.entity_type, "ignore": " ".join(query.ignore)}
    children = "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in fields.items())
    written = f"<kbpslotfill><query id={quoteattr(query.id)}>{children}</query></kbpslotfill>"
    assert read({"upload": written}).queries == [query]


@QUICK
@given(known=st.lists(st.tuples(pairs(2013), FILLERS), min_size=1, max_size=4))
def test_known_fillers_survive(read, known):
    written = "".join(f"{query}\t{slot}\t{filler}\n" for (query, slot), filler in known)
    assert read({"known.tsv": written}).known == known


@QUICK
@given(
    slots=st.lists(
        st.builds(
            Slot,
            name=st.from_regex(r"[a-zé=+][a-z0-9_:/]{0,9}", fullmatch=True),
            label=PHRASES,
            claim=PHRASES.map(lambda words: f"{words} {{entity}} {{filler}}"),
            definition=TEXT.map(str.strip),
            filler_type=st.sampled_from(sorted(FILLER_TYPES)),
            keywords=st.lists(st.from_regex(r"[a-zø0-9@'-]{1,6}", fullmatch=True), max_size=3).map(tuple),
        ),
        min_size=1,
        max_size=3,
        unique_by=lambda slot: slot.name,
    )
)
def test_slots_survive(read, slots):
    assert read({"slots.csv": write_slots(slots)}).slots == slots


@pytest.mark.parametrize("separator", [",", ";", "\t", None], ids=["commas", "semicolons", "tabs", "JSON Lines"])
@QUICK
@given(
    answers=st.lists(
        st.tuples(PHRASES.filter(lambda text: text.lower() != "nil"), st.floats(0, 1)), min_size=1, max_size=4
    )
)
def test_a_table_of_answers_survives(read, separator, answers):
    rows = [{"entity": "Bo", "slot": "motto", "filler": filler, "confidence": score} for filler, score in answers]
    file = io.StringIO()
    if separator:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    else:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    (run,) = read({"upload": file.getvalue()}).runs
    assert [(line.response.filler, line.confidence) for line in run.lines] == answers
