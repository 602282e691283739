import gc
import gzip
import inspect
import io
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.formats import limits
from kbpassess.formats.folder import read_folder

RUN = "Q1\tper:age\theron1\tD1\t40\t14-15\t0-3\t0-20\t1\n"
RUN_2010 = "Q1 per:age heron1 D1 40\n"
KEY_2011 = "1 Q1:per:age D1 1 1 40\n"
FILES = {
    "queries.xml": '<kbpslotfill><query id="Q1"><name>Bo</name><enttype>PER</enttype></query></kbpslotfill>',
    "docs.sgm": '<DOC id="D1">\n40\n</DOC>\n',
    "runs/heron1.tsv": RUN,
    "key.tsv": "1\tQ1:per:age\tD1\t40\t14-15\t0-3\t0-20\tC\tC\tC\tC\t1\n",
    "slots.txt": "Q1:per:age\n",
    "known.tsv": "Q1\tper:title\tmayor\n",
}
LITTER = {".DS_Store": "\0", "runs/._heron1.tsv": "\0", "__MACOSX/runs/heron1.tsv": "\0"}


def pack_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pack_tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return buffer.getvalue()


def pack_gzip(data):
    return gzip.compress(data, mtime=0)


def wrap(files, folder):
    return {f"{folder}/{name}": content for name, content in files.items()}


def data_of(contents):
    names = ("year", "queries", "documents", "runs", "key", "pairs", "known")
    return {name: getattr(contents, name) for name in names}


def test_every_part_of_a_folder_is_read(read):
    shares = []
    contents = read(FILES, progress=lambda share, file: shares.append(share))
    assert all(data_of(contents).values())
    assert (contents.pairs, contents.known) == ([("Q1", "per:age")], [(("Q1", "per:title"), "mayor")])
    assert len(shares) == len(FILES)
    assert 0 < shares[0] < shares[-1] <= 1
    assert shares == sorted(shares)


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(FILES | LITTER, id="litter"),
        pytest.param({"a.zip": pack_zip(wrap(FILES | LITTER, "pool") | {"pool/runs/": ""})}, id="zip"),
        pytest.param({"a.tgz": pack_gzip(pack_tar(wrap(FILES | LITTER, ".")))}, id="tgz"),
        pytest.param({"a.zip": pack_zip({"b.tar": pack_tar(wrap(FILES, "../.."))})}, id="nested, with paths upward"),
        pytest.param({f"{name}.gz": pack_gzip(text.encode()) for name, text in FILES.items()}, id="gzipped"),
        pytest.param(dict(zip([*"abcde", "known.tsv"], FILES.values(), strict=True)), id="loose and renamed"),
    ],
)
def test_packing_changes_nothing(read, files):
    contents = read(files)
    assert contents.report.problems == []
    assert data_of(contents) == data_of(read(FILES))


@pytest.mark.parametrize("content", [RUN.encode(), pack_zip({"a": RUN})], ids=["plain", "zip"])
def test_a_single_file_is_read(tmp_path, content):
    (tmp_path / "upload").write_bytes(content)
    assert [run.name for run in read_folder(tmp_path / "upload").runs] == ["heron1"]


def test_a_loop_of_links_is_followed_once(tmp_path):
    (tmp_path / "a").write_text(RUN)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert read_folder(tmp_path).run_files == {"heron1": "a"}


def test_unwanted_parts_are_not_read(read):
    files = {"docs.sgm": "\0", "key/a": "\0", "x": FILES["key.tsv"], "y": FILES["docs.sgm"], "z": RUN}
    contents = read(files, without_key=True, without_documents=True)
    assert (contents.key, contents.documents, contents.report.problems) == ([], {}, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README", RUN),
        ("scores.tsv", "run\tf1\nheron1\t0.5\n"),
        ("logo.png", b"\x89PNG\0\xff\x81"),
        ("kb/README", "\0"),
    ],
)
def test_an_unrelated_file_is_noted_unless_it_is_all_there_is(read, only_problem, name, content):
    assert only_problem(read({**FILES, name: content})).startswith(f"{name}: note:")
    assert only_problem(read({name: content})).startswith(f"{name}: error:")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("runs/README", "These are our runs.", "fits no layout of a run"),
        ("key/notes", "Judged in May.", "fits no layout of a key"),
        ("slots.txt", "Q1:per:age\nQ2\n", "is not a query id and a slot"),
        ("slots.txt", "", "is empty"),
        ("known.tsv", "Q1\tper:title\t\n", "The filler is missing"),
        ("known.tsv", '"Q1"\t"per:title"\t"mayor"\n', "in quotation marks"),
        ("b.tsv", bytes(range(256)), "not text"),
        ("b.xlsx", pack_zip({"xl/workbook.xml": "<workbook/>"}), "a spreadsheet"),
        ("b.7z", b"7z\xbc\xaf\x27\x1c\0\x04", "of another type"),
        ("b.zip", pack_zip(FILES)[:-40], "cannot be opened"),
        ("b.gz", pack_gzip(RUN.encode())[:-9], "cannot be opened"),
        ("b.tar", pack_tar(FILES)[:1024], "cut short"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_damaged_file_is_an_error_even_among_good_ones(read, only_problem, name, content, expected):
    contents = read({**FILES, name: content})
    assert contents.report.failed
    assert expected in only_problem(contents)


def test_finding_nothing_is_an_error(tmp_path, only_problem):
    assert "nothing to read" in only_problem(read_folder(tmp_path))
    assert "No such file" in only_problem(read_folder(tmp_path / "gone"))


@pytest.mark.parametrize(
    ("files", "year", "expected"),
    [
        ({"a": RUN_2010}, None, 2010),
        ({"a": RUN_2010}, 2011, 2011),
        ({"a": RUN_2010, "b": KEY_2011}, None, 2011),
        ({"b": KEY_2011}, 2010, 2011),
        ({"key.tsv": ""}, 2012, 2012),
        ({"key.tsv": ""}, None, None),
    ],
)
def test_the_year_follows_from_the_files_and_the_evaluation(read, files, year, expected):
    contents = read(files, year=year)
    assert (contents.year, contents.report.problems) == (expected, [])


def test_the_file_of_another_year_is_blamed(read, only_problem):
    odd = {"runs/a": RUN_2010.replace("heron", "egret")}
    assert only_problem(read(FILES | odd)).startswith("runs/a: error: The file has the layout of 2010")
    assert "the evaluation has that of 2014" in only_problem(read({"a": RUN}, year=2014))


@pytest.mark.parametrize(
    ("limit", "value", "expected"),
    [
        ("FILE_BYTES", 1000, "The file is over"),
        ("TOTAL_BYTES", 1000, "The files come to over"),
        ("NESTING", 1, "layers of archives"),
        ("LINES", 50, "over 50 lines"),
    ],
)
def test_input_past_a_limit_is_refused(read, only_problem, monkeypatch, limit, value, expected):
    monkeypatch.setattr(limits, limit, value)
    assert expected in only_problem(read({"a.zip": pack_zip({"runs/a.gz": pack_gzip(RUN.encode() * 100)})}))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(data=st.data())
def test_damage_anywhere_is_reported_and_never_raised(read, data):
    whole = {name: text.encode() for name, text in FILES.items()} | {"a.zip": pack_zip(FILES), "a.tar": pack_tar(FILES)}
    name, content = data.draw(st.sampled_from(sorted(whole.items())))
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=4)) + content[start + data.draw(st.integers(0, 4)) :]
    contents = read({name: damaged})
    assert contents.report.problems or any(data_of(contents).values())


def test_only_the_caller_keeps_what_was_read_in_memory(read):
    holders = gc.get_referrers(read(FILES))
    assert [holder for holder in holders if not inspect.isframe(holder)] == []
