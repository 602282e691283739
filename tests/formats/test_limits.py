"""Input that is past a limit, or built to exhaust or escape the reader."""

import io
import tarfile
import zipfile

import pytest
from openpyxl import Workbook

from kbpassess.formats import limits
from kbpassess.formats.folder import read_folder
from tests.formats.test_folder import FILES, RUN, data_of, pack_gzip, pack_tar, pack_zip

DOCUMENTS = '<DOC id="D1">40</DOC>\n' * 40_000
DEEP = "[" * 100_000


def pack_header(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info.tobuf(tarfile.GNU_FORMAT) + bytes(tarfile.RECORDSIZE)


@pytest.mark.parametrize(
    ("limit", "value", "files", "expected"),
    [
        ("FILES", 2, {"a.zip": pack_zip(FILES)}, "over 2 files besides documents"),
        ("FILES", 2, {f"{n}.md": "" for n in range(3)}, "over 2 files besides documents"),
        ("ENTRY_LENGTH", 100, {"runs/a": RUN + "x" * 101}, "a:2: error: The line has over 100 characters"),
        ("ENTRY_LENGTH", 100, {"runs/a.csv": "entity,slot,filler\n" + "," * 101}, ":2: error: The line has over 100"),
        ("LINES", 2, {"runs/a.csv": "entity,slot,filler\n" + "Bo,age,40\n" * 3}, "over 2 lines"),
        ("LINES", 3, {"queries.xml": FILES["queries.xml"]}, "over 3 elements"),
        ("INDEX_BYTES", 300, {"a.zip": pack_zip(FILES)}, "is too long"),
        ("TOTAL_BYTES", 0, {"docs.sgm.gz": pack_gzip(DOCUMENTS.encode())}, "over 200 times their size"),
        ("TOTAL_BYTES", 0, {"a.zip": pack_zip({"docs.sgm": DOCUMENTS})}, "over 200 times their size"),
        ("TOTAL_BYTES", 0, {"a.tgz": pack_gzip(pack_tar({"README": DOCUMENTS}))}, "over 200 times their size"),
        ("TOTAL_BYTES", 0, {"a.gz": pack_gzip(pack_gzip(b"") * 1000 + pack_gzip(RUN.encode()))}, "packed again"),
        ("TOTAL_BYTES", 10, {"docs.sgm": FILES["docs.sgm"]}, "The cited documents come to over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_lowered_limit_is_refused(read, monkeypatch, limit, value, files, expected):
    monkeypatch.setattr(limits, limit, value)
    report = read(files).report
    assert report.failed
    assert expected in str(report.problems[0])


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("queries.xml", "<kbpslotfill>" + "<a>" * 100_000, "nested over 100 elements deep"),
        ("queries.xml", '<!DOCTYPE a [<!ENTITY b SYSTEM "slots.txt">]><kbpslotfill>&b;</kbpslotfill>', "entities"),
        ("docs.jsonl", '{"id": "D1", "text": ' + DEEP, "nested too deeply"),
        ("runs/a.jsonl", '{"entity": ' + DEEP, "JSON"),
        ("a.tar", pack_header("runs/a", size=2**50), "times their size"),
        ("a.tar", pack_header("long name", type=tarfile.GNUTYPE_LONGNAME, size=2**40), "is too long"),
        ("a.tar", (pack_header("x", type=tarfile.XHDTYPE, size=tarfile.RECORDSIZE)) * 150, "is too long"),
        ("a.tar", pack_tar({"runs/a": RUN})[:1024] + pack_header("docs/a", size=-512), "cannot be opened"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_file_built_to_exhaust_the_reader_is_refused(read, name, content, expected):
    report = read({name: content}).report
    assert report.failed
    assert expected in str(report.problems[0])


def test_entities_in_a_workbook_are_not_expanded(read):
    workbook, saved = Workbook(), io.BytesIO()
    workbook.active.append(["entity", "slot", "filler"])
    workbook.active.append(["Bo", "age", 4040])
    workbook.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert read({"runs/a.xlsx": pack_zip(parts)}).runs
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"4040", b"&b;")
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "40">]><worksheet')
    contents = read({"runs/a.xlsx": pack_zip(parts)})
    assert (contents.report.failed, contents.runs) == (True, [])


@pytest.mark.parametrize("pack", [pack_zip, pack_tar])
def test_paths_in_an_archive_are_only_labels(tmp_path, pack):
    (upload := tmp_path / "upload").mkdir()
    (upload / "a").write_bytes(pack({"../runs/up": RUN, f"{tmp_path}/slots.txt": FILES["slots.txt"]}))
    contents = read_folder(upload)
    assert contents.runs
    assert contents.pairs
    assert sorted(tmp_path.rglob("*")) == [upload, upload / "a"]


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_in_an_archive_is_not_followed(read, only_problem, tmp_path, kind):
    (tmp_path / "outside").write_text(RUN)
    contents = read({"a.tar": pack_header("runs/a", type=kind, linkname=str(tmp_path / "outside"))})
    assert "holds a link" in only_problem(contents)
    assert not contents.runs


def test_the_order_of_packing_changes_nothing(read):
    runs = {f"runs/{name}": RUN.replace("heron", name) for name in ("egret", "wren")}
    assert data_of(read({"a.tar": pack_tar(dict(reversed(runs.items())))})) == data_of(read(runs))


def test_a_file_gzipped_twice_is_read(read):
    assert read({"a.gz": pack_gzip(pack_gzip(RUN.encode()))}).runs == read({"a": RUN}).runs != []
