"""Writing linking files and then reading them gives back what was written, for any text."""

import csv
import io
import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.formats.links.edl import write_edl
from kbpassess.formats.links.mentions import write_mentions
from kbpassess.formats.links.rows import write_links
from linking.records import MENTION_TYPES, TYPES, Entry, Link, Mention
from linking.spans import Span

QUICK = settings(derandomize=True, max_examples=25, deadline=None, database=None)

LETTERS = st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"], exclude_characters="\ufeff")
TEXT = st.text(LETTERS | st.sampled_from("\"',;<&\t\n "), max_size=20).map(str.strip)
NAMES = TEXT.map(lambda text: " ".join(text.split())).filter(bool)
IDS = st.text(st.characters(categories=["L", "N"]) | st.sampled_from("._-"), max_size=8).map("x{}".format)
LINKS = st.builds(
    Link,
    st.sampled_from(["NIL", "NIL0007"]) | IDS.map("m.{}".format),
    st.sampled_from(TYPES),
    st.integers(1, 10**6).map(lambda millionths: millionths / 10**6),
    genre=st.just(""),
    mention_type=st.just(""),
)


@st.composite
def place(draw):
    name, beg = draw(NAMES), draw(st.integers(0, 10**6))
    span = Span(draw(IDS), beg, beg + len(name) - 1)
    return Mention(str(span), name, *span, draw(st.sampled_from(MENTION_TYPES)))


ROWS = st.lists(st.tuples(place(), LINKS), min_size=1, max_size=4, unique_by=lambda row: row[0].id)


def write_table(rows, suffix):
    if suffix == "jsonl":
        return "".join(json.dumps(row) + "\n" for row in rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter="," if suffix == "csv" else "\t")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@QUICK
@given(rows=ROWS)
def test_queries_and_links(read, rows):
    mentions, links = [mention for mention, _ in rows], {mention.id: link for mention, link in rows}
    contents = read({"queries.xml": "".join(write_mentions(mentions)), "runs/a": "".join(write_links(links.items()))})
    assert (contents.mentions, contents.link_runs) == (mentions, [("a", links)])


@QUICK
@given(rows=ROWS)
def test_edl(read, rows):
    contents = read(dict.fromkeys(["links.tab", "runs/a"], "".join(write_edl(rows))))
    links = {mention.id: link._replace(mention_type=mention.mention_type) for mention, link in rows}
    assert (contents.mentions, contents.links, contents.link_runs) == ([m for m, _ in rows], links, [("a", links)])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
@QUICK
@given(rows=ROWS)
def test_tables_of_mentions(read, suffix, rows):
    cells = [{**mention._asdict(), "link": link.link, "type": link.type} for mention, link in rows]
    contents = read({f"mentions.{suffix}": write_table(cells, suffix)})
    assert contents.mentions == [mention._replace(mention_type="") for mention, _ in rows]
    assert contents.links == {mention.id: link._replace(confidence=None) for mention, link in rows}


ENTRIES = st.builds(
    Entry, IDS, NAMES, text=TEXT, type=st.sampled_from(TYPES), aliases=st.lists(NAMES, max_size=2).map(tuple)
)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
@QUICK
@given(entries=st.lists(ENTRIES, min_size=1, max_size=3, unique_by=lambda entry: entry.id))
def test_bases(read, suffix, entries):
    rows = [asdict(entry) | ({} if suffix == "jsonl" else {"aliases": json.dumps(entry.aliases)}) for entry in entries]
    contents = read({f"kb/entries.{suffix}": write_table(rows, suffix)})
    assert list(contents.base.read(contents.report)) == entries
