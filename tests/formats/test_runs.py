import pytest

from kbpassess.formats.runs import name_team
from validation.records import Response, RunLine

LINE = "Q1\tper:spouse\tkestrel1\tD1\tZoë “Bo” Tarn\t40-52\t10-19\t10-60\t0.5\n"
OTHER = "Q2\tper:title\tkestrel1\tD2\tmayor\t5-9\t0-3\t0-30\t1\n"
RUN = LINE + OTHER


@pytest.mark.parametrize(
    ("year", "line", "provenance", "confidence"),
    [
        (2010, "Q1  per:spouse\tr1 D1  Bo  Tarn ", ("D1",), None),
        (2012, "Q1\tper:spouse\tr1\tD1\t Bo  Tarn \t4\t11\t0\t0\t0", ("D1", "4:11", "", "0:0"), 0.0),
        (2012, "Q1\tper:spouse\tr1\tD1\tBo  Tarn\t\t\t\t\t1", ("D1",), 1.0),
        (2013, "Q1\tper:spouse\tr1\tD1\tBo  Tarn\t4-11,2-9\t\t\t0,25", ("D1", "4-11,2-9"), 0.25),
        (
            2014,
            "Q1\tper:spouse\tr1\tD2:0-9,D1:0-30\tBo  Tarn\tD1:4-11\t",
            ("D1", "D1:4-11", "", "D2:0-9,D1:0-30"),
            None,
        ),
    ],
)
def test_each_layout_is_recognised_and_read(read, year, line, provenance, confidence):
    contents = read({"runs/a": f"Q1\tper:age\tr1\tNIL\n{line}\n"})
    assert (contents.year, contents.report.problems) == (year, [])
    assert contents.runs[0].lines == [RunLine(Response("Q1", "per:spouse", "Bo  Tarn", *provenance), confidence)]


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(RUN.encode("cp1252"), id="cp1252"),
        pytest.param(RUN.encode("utf-16"), id="utf-16"),
        pytest.param(f"\ufeff{LINE}\ufeff{OTHER}", id="joined with byte-order marks"),
        pytest.param(RUN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(RUN.replace("\n", "\r"), id="cr"),
        pytest.param(RUN.replace("\n", "\t\t\n\t\t\n\n"), id="empty columns and rows"),
        pytest.param(RUN.replace("\t", " \t "), id="padded"),
        pytest.param(RUN.replace("per:spouse", "PER:Spouse\xa0"), id="slot in capitals"),
        pytest.param("Our run\n\nquery\tslot\trun\tdoc\tfiller\ta\tb\tc\tconfidence\n" + RUN, id="title and header"),
        pytest.param(RUN + "Q3\tper:age\tkestrel1\tNIL\t\t\t\t\t\n", id="nil"),
    ],
)
@pytest.mark.parametrize("name", ["runs/a.tsv", "loose.tsv"])
def test_ordinary_ways_of_saving_give_the_same_run(read, name, saved):
    contents = read({name: saved})
    assert not contents.report.failed
    assert contents.runs == read({name: RUN}).runs


def test_one_cp1252_letter_in_a_long_run_is_read(read):
    (run,) = read({"runs/a": (OTHER * 3000 + OTHER.replace("mayor", "attaché")).encode("cp1252")}).runs
    assert run.lines[-1].response.filler == "attaché"


@pytest.mark.parametrize("filler", ['"Bo', "Bo\xa0", "Bo\u2028Tarn", "Bo\x0cTarn", "Bo\x85Tarn", "NIL", "o" * 900])
def test_fillers_are_kept_as_java_keeps_them(read, filler):
    (run,) = read({"runs/a": OTHER.replace("mayor", filler) + LINE}).runs
    assert run.lines[0].response.filler == filler


@pytest.mark.parametrize(
    ("damaged", "expected"),
    [
        (RUN + OTHER[:30], ":3: error: The line has 5 columns, but a 2013 run has 9."),
        (LINE[:20] + "\n" + RUN, ":1: error: The line has 3 columns"),
        (OTHER.replace("\t0-3\t0-30", "") + RUN, ":1: error: The line has 7 columns"),
        (RUN.replace("\t10-19", "").replace("\t0-3\t", "\t"), ":1: error: The line has 8 columns and fits no layout"),
        (RUN.replace("\t", ","), ":1: error: The columns are separated by commas."),
        (RUN.replace("\t", ";"), ":1: error: The columns are separated by semicolons."),
        (RUN.replace("\t", " "), ":1: error: The columns are separated by spaces."),
        ('"' + OTHER.strip().replace("\t", '"\t"') + '"', ":1: error: The fields are in quotation marks"),
        (RUN + OTHER.replace("mayor", "ma\0yor"), ":3: error: The file holds a NUL"),
        (RUN + OTHER.replace("Q2", "Q" * 201), "the limit for an id or a name is 200"),
        (RUN + OTHER.replace("D2", "D" * 201), "the limit for an id or a name is 200"),
        (RUN + OTHER.replace("mayor", "m" * 10_001), "the limit for a field is 10,000"),
        (RUN.replace("kestrel1", "k" * 201), "over 200 characters"),
        (RUN + OTHER.replace("Q2", ""), ":3: error: The query id or the slot name is missing."),
        ("Q1 per:age r1 D1 40\nthese five words are prose\n", ":2: error: “five” in column 2 is not a slot name."),
        ("Q1 per:age r1 D1 40\nQ2 per:age r1 D1\n", ":2: error: The line has 4 columns, but a 2010 run has 5."),
        ("", "is empty"),
    ],
    ids=lambda value: value[-25:],
)
@pytest.mark.parametrize("name", ["runs/a.tsv", "loose.tsv"])
def test_a_damaged_run_is_refused_with_its_cause(read, only_problem, name, damaged, expected):
    contents = read({name: damaged, "slots.txt": "Q1:per:age"})
    assert contents.report.failed
    assert expected in only_problem(contents)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Q1\tper:age\tr1\tD1:0-9\t40\tD1\t1", "crashes the official 2014 scorer"),
        ("Q1\tper:age\tr1\tD1:0-9\t40\tD1:3-4\thigh", "“high” is not a number"),
        ("Q1\tper:age\tr1\tD1:0-9\t40\tD1:3-4\tNaN", "“NaN” is not a number"),
        ("Q1\tper:age\tr1\tD1:0-9\t\tD1:3-4\t1", "The filler is empty"),
        ('Q1\tper:age\tr1\tD1:0-9\t"a ""b"""\tD1:3-4\t1', "by a spreadsheet"),
        ("Q1\tper:age\tr1\tNIL\t40", "because the line says NIL"),
        (OTHER.replace("0-30", '"0-30,40-50"') + OTHER, "hold more than digits"),
    ],
)
def test_a_doubtful_line_gets_a_warning(read, only_problem, line, expected):
    problem = only_problem(read({"runs/a": line}))
    assert problem.startswith("runs/a:1: warning:")
    assert expected in problem


def test_a_run_of_nil_lines_fits_any_year(read):
    contents = read({"quiet": "Q1\tper:age\tr1\tNIL\n"}, year=2014)
    assert [(run.name, run.lines) for run in contents.runs] == [("r1", [])]
    assert not contents.report.problems


@pytest.mark.parametrize("labels", [["SFV2013_4_2_1"], ["SFV_4_2_1", "SFV_4_2_2"], ["c1", "c2"]])
def test_candidate_ids_leave_the_name_to_the_file(read, labels):
    (run,) = read({"runs/heron.v_2.tsv": "".join(LINE.replace("kestrel1", label) for label in labels)}).runs
    assert (run.name, run.team) == ("heron.v_2", "heron.v")
    assert [line.candidate for line in run.lines] == labels


def test_several_run_ids_in_one_file_get_a_warning(read, only_problem):
    contents = read({"runs/both.txt": RUN + RUN.replace("kestrel1", "kestrel2")})
    assert [run.name for run in contents.runs] == ["both"]
    assert "2 different run ids" in only_problem(contents)


def test_two_files_with_one_run_id_are_named_after_the_files(read):
    assert read({"runs/a.tsv": RUN, "runs/b": RUN}).run_files == {"a": "runs/a.tsv", "b": "runs/b"}


def test_two_runs_that_cannot_be_told_apart_are_refused(read):
    assert read({"runs/a.tsv": RUN, "runs/a.txt": RUN}).report.failed


@pytest.mark.parametrize(("run", "team"), [("team01_2", "team01"), ("heron3", "heron"), ("heron", "heron"), ("7", "7")])
def test_a_team_is_the_run_less_its_number(run, team):
    assert name_team(run) == team
