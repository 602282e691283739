"""Collections too large to keep whole. The limits are lowered, so that a few documents make one."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.formats import limits
from kbpassess.formats.documents import read_documents, stream_documents
from kbpassess.formats.folder import read_folder
from kbpassess.formats.problems import Report
from tests.formats.test_folder import pack_gzip, pack_tar, pack_zip

TEXTS = {f"D{n}": f'<DOC id="D{n}">\nBø is {n}.\n</DOC>' for n in range(60)}
MARKUP = "\n".join(TEXTS.values())
JSON = "".join(json.dumps({"id": docid, "text": text}) + "\n" for docid, text in TEXTS.items())
TABLE = "id,text\n" + "".join(f'{docid},"{text.replace(chr(34), chr(34) * 2)}"\n' for docid, text in TEXTS.items())
SINGLES = {f"news/{docid}.sgm": text for docid, text in TEXTS.items()}
CITING = {
    "queries.xml": '<kbpslotfill><query id="Q1"><name>Bø</name><enttype>PER</enttype><docid>D1</docid></query>'
    "</kbpslotfill>",
    "runs/wren1": "Q1\tper:age\twren1\tD20:0-9,D30:0-9\t40\tD40:20-21\t1\n",
    "key.tsv": "1\tQ1:per:age\tD59:0-9\t59\tD59:20-21\tC\tC\t1\n",
}
CITED = {docid: TEXTS[docid] for docid in ("D1", "D20", "D30", "D40", "D59")}
FORMS = {
    "markup": {"docs.sgm": MARKUP},
    "loose markup": {"news": MARKUP},
    "UTF-16": {"docs.sgm": MARKUP.encode("utf-16")},
    "gzipped JSON Lines": {"news.jsonl.gz": pack_gzip(JSON.encode())},
    "table": {"docs.csv": TABLE},
    "folder": {f"docs/{name}": text for name, text in SINGLES.items()},
    "loose folder": SINGLES,
    "zip": {"news.zip": pack_zip(SINGLES)},
    "tgz under docs": {"docs/news.tgz": pack_gzip(pack_tar(SINGLES))},
}


@pytest.fixture
def low_limits(monkeypatch):
    """The corpus is past the limits on files that are read whole, and its large files are read in pieces."""
    for name, value in {"WHOLE_DOCUMENTS": 10, "FILES": 8, "MEGABYTE": 100, "ENTRY_LENGTH": 1000}.items():
        monkeypatch.setattr(limits, name, value)


@pytest.mark.parametrize("form", FORMS)
def test_only_cited_documents_are_kept(read, only_problem, low_limits, form):
    contents = read(CITING | FORMS[form])
    assert contents.documents == CITED
    assert "Of 60 documents, too many to keep whole, 5 are cited and were kept, and 55" in only_problem(contents)


@pytest.mark.parametrize("form", FORMS)
def test_a_small_collection_is_kept_whole(read, form):
    contents = read(FORMS[form])
    assert (contents.documents, contents.report.problems) == (TEXTS, [])


def test_documents_may_come_before_the_runs_in_one_archive(read, low_limits):
    assert read({"all.tgz": pack_gzip(pack_tar(SINGLES | CITING))}).documents == CITED


def test_long_documents_make_a_corpus_too(read, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_LENGTH", 1000)
    assert read(CITING | FORMS["markup"]).documents == CITED


def test_mentions_and_run_tables_cite_documents_too(read, low_limits):
    queries = '<kbpentlink><query id="E1"><name>Bø</name><docid>D33</docid></query></kbpentlink>'
    assert list(read({"queries.xml": queries, "docs.sgm": MARKUP}).documents) == ["D33"]
    texts = {f"docs/{docid}.txt": "Bø is 40." for docid in TEXTS}
    table = "entity,slot,filler,document,evidence\nBø,age,40,D44.txt,is 40\n"
    assert list(read({"runs/wren.csv": table, **texts}).documents) == ["D44"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MARKUP.replace('id="D50"', "").encode(), ":151: error: The document has no id"),
        (MARKUP[:-3].encode(), ":178: error: The document that starts here never ends"),
        (MARKUP.replace("</DOC>", "").encode(), ":1: error: No document ends within 1,000 characters"),
        (MARKUP.encode("cp1252"), ":2: error: The line holds a NUL character, or is not text in UTF-8"),
        (JSON.replace('"D50",', '"D50"').encode(), ":51: error: The line is not valid JSON"),
        ("é".encode() * 600, ": error: The file holds no documents"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_in_a_large_file_is_reported_with_its_line(read, low_limits, text, expected):
    assert expected in str(read({"docs.sgm": text}).report.problems[0])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    bodies=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20), min_size=1),
    size=st.integers(1, 90),
    encoding=st.sampled_from(["utf-8-sig", "utf-16"]),
    is_json=st.booleans(),
)
def test_reading_in_pieces_gives_what_reading_whole_does(bodies, size, encoding, is_json):
    text = "\r\n".join(
        json.dumps({"id": n, "text": body}, ensure_ascii=False) if is_json else f'<DOC id="{n}">{body}</DOC >'
        for n, body in enumerate(bodies)
    )
    data = text.encode(encoding)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    whole = list(read_documents(text, "docs", Report()))
    assert len(whole) == len(bodies)
    assert list(stream_documents(chunks, encoding, "docs", Report())) == whole


def test_neither_a_corpus_nor_a_base_in_an_archive_is_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_LENGTH", limits.MEGABYTE)
    monkeypatch.setattr(limits, "WHOLE_DOCUMENTS", 10)
    files = {
        "docs.jsonl": "".join(json.dumps({"id": n, "text": "a" * 10_000}) + "\n" for n in range(4000)),
        "kb/entries.jsonl": (json.dumps({"id": "E1", "name": "Bo", "text": "a" * 10_000}) + "\n") * 4000,
        "queries.xml": '<kbpentlink><query id="E1"><name>a</name><docid>3999</docid></query></kbpentlink>',
    }
    (tmp_path / "all.tar").write_bytes(pack_tar(files))
    tracemalloc.start()
    contents = read_folder(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (list(contents.documents), contents.base.names) == (["3999"], {"all.tar/kb/entries.jsonl"})
    assert peak < len(files["docs.jsonl"]) / 2
