import random
from dataclasses import replace

import pytest

from kbpassess.formats.checks import check_contents
from kbpassess.formats.keys import explain_unwritable, write_key
from kbpassess.formats.runs import write_run
from tests.cold_start import ColdStart
from validation.hops import count_hops, name_child
from validation.layouts import COLD_START_YEARS, LAYOUTS
from validation.records import KeyRow, Query, Response, Run, RunLine, Verdict
from validation.slots import scorer_slots

ROOT = "CSSF16_ENG_0413ec5116"
CHILD = f"{ROOT}_f98ad87f8b90"
MARTA = "<name>Marta Quill</name><docid>ENG_D1</docid><beg>40</beg><end>50</end>"
QUILL = "<name>Quill</name><docid>ENG_D2</docid><beg>4</beg><end>8</end>"
ASKS = "<enttype>per</enttype><slot0>per:children</slot0><slot1>per:age</slot1>"
QUERY = Query(ROOT, "Marta Quill", "PER", "ENG_D1", 40, 50, slots=("per:children", "per:age"))
PARENT_LINE = f"{ROOT}\tper:children\twren1\tENG_D1:0-99\tIlo Varn\tPER\tENG_D1:10-19\t0.9\n"
CHILD_LINE = f"{CHILD}\tper:age\twren1\tENG_D1:0-99\t9\tSTRING\tENG_D1:30-30\t0.5\n"
PARENT_ROW = f"1\t{ROOT}:per:children\tENG_D1:0-99\tIlo Varn\tENG_D1:10-19\tC\tNAM\tC\t{ROOT}:1\tNAM\n"
CHILD_ROW = f"2\t{CHILD}:per:age\tENG_D1:0-99\t1\tENG_D1:30-30\tC\tNAM\tC\t{ROOT}:1:3\tNAM\n"


def wrap(**queries):
    return f"<query_set>{''.join(f'<query id={name!r}>{body}</query>' for name, body in queries.items())}</query_set>"


def test_a_query_for_one_entry_point_keeps_its_id(read):
    place = MARTA + "<enttype>gpe</enttype><slot0>gpe:births_in_city</slot0>"
    contents = read({"q.xml": wrap(**{ROOT: f"{MARTA}<slot>per:children</slot>{ASKS}", "Q2": place, CHILD: ""})})
    assert contents.queries == [QUERY, replace(QUERY, id="Q2", entity_type="GPE", slots=("gpe:births_in_city",))]
    assert not contents.report.failed


@pytest.mark.parametrize(
    "entry_points", [MARTA + QUILL, f"<mentions><mention>{MARTA}</mention><mention>{QUILL}</mention></mentions>"]
)
def test_ldcs_query_becomes_one_for_each_entry_point(read, entry_points):
    first, second = read({"q.xml": wrap(CS16_9001=f"{entry_points}{ASKS}<nodeid>N1</nodeid>")}).queries
    assert first == replace(QUERY, group="CS16_9001", nodeid="N1")
    assert (second.name, second.docid, second.beg, second.group) == ("Quill", "ENG_D2", 4, "CS16_9001")


def test_both_forms_of_a_query_merge_under_the_prefix_in_use(read):
    other = ROOT.replace("ENG", "SPA")
    for files in ({"sf.xml": wrap(**{other: MARTA + ASKS})}, {"runs/a": PARENT_LINE.replace(ROOT, other)}):
        contents = read({"ldc.xml": wrap(CS16_9001=MARTA + ASKS), **files})
        assert contents.queries == [replace(QUERY, id=other, group="CS16_9001")]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"{MARTA}<enttype>PER</enttype>", "one hop or two"),
        (f"{MARTA}<name>Quill</name>{ASKS}", "lacks a part"),
        (f"<name>Quill</name>{ASKS}", "from which its id is made"),
    ],
)
def test_an_incomplete_query_is_refused(read, only_problem, body, message):
    assert message in only_problem(read({"q.xml": wrap(CS16_9001=body)}))


def test_cold_start_queries_do_not_go_with_an_earlier_years_run(read, only_problem):
    contents = read({"q.xml": wrap(Q1=MARTA + ASKS), "runs/a": "Q1\tper:age\twren1\tD1:0-9\t9\tD1:3-3\t0.5"})
    assert "q.xml:1: error: The queries are Cold Start's" in only_problem(contents)


def test_a_run_may_have_comments_and_blank_lines(read):
    contents = read({"a.tsv": f"# per:children first\n\n{PARENT_LINE}#{CHILD_LINE}{CHILD_LINE}"})
    parent = Response(ROOT, "per:children", "Ilo Varn", "ENG_D1", "ENG_D1:10-19", "", "ENG_D1:0-99")
    assert (contents.year, contents.report.problems, contents.run_line_numbers) == (2016, [], {"wren1": [3, 5]})
    assert contents.runs[0].lines[0] == RunLine(parent, 0.9, "", "PER")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t0.5", "\t0.0", "error: The confidence “0.0” is out of the range"),
        ("\t0.5", "\t1.5", "error: The confidence “1.5” is out of the range"),
        ("\t0.5", "\t", "error: The confidence “” is not a number"),
        ("\t0.5", "\t1", "warning: The confidence “1” was read as 1.0"),
        ("\t0.5", "\t0,5", "warning: The confidence “0,5” was read as 0.5"),
        ("\t0.5", "\t1.5e-03", "warning: The confidence “1.5e-03” was read as 0.0015"),
        ("30-30", "30-29", "error: The span “ENG_D1:30-29” ends before"),
        (":30-30", "", "error: “ENG_D1” is not a span"),
        ("STRING", "DATE", "error: “DATE” is not a filler type"),
        (CHILD_LINE, f"{ROOT}\tper:children\twren1\tNIL", "error: Cold Start runs have no NIL lines"),
        ("f98ad87f8b90", "0" * 12, "error: No hop-0 line gives rise"),
    ],
)
def test_a_fault_in_a_run_is_named_with_its_line(read, only_problem, old, new, message):
    assert f"runs/a:2: {message}" in only_problem(read({"runs/a": PARENT_LINE + CHILD_LINE.replace(old, new)}))


def test_a_confidence_without_its_leading_zero_fails_on_the_first_line_only(read, only_problem):
    assert not read({"runs/a": PARENT_LINE + CHILD_LINE.replace("0.5", ".5")}).report.problems
    assert "runs/a:1: error" in only_problem(read({"runs/a": PARENT_LINE.replace("0.9", ".9")}))


def test_2015_takes_any_confidence(read):
    contents = read({"runs/a": PARENT_LINE.replace("CSSF16", "CSSF15").replace("0.9", "1.5")})
    assert (contents.year, contents.report.problems, contents.runs[0].lines[0].confidence) == (2015, [], 1.5)


def test_excess_spans_and_characters_are_cut_off_in_runs_and_keys_alike(read):
    files = {"runs/a": PARENT_LINE, "key.tsv": PARENT_ROW}
    contents = read({name: x.replace("ENG_D1:0-99", "A:0-149,B:0-150,C:1-2,D:1-2,E:1-2") for name, x in files.items()})
    for item in (contents.runs[0].lines[0], contents.key[0]):
        assert item.response.justification_offsets == "A:0-149,B:0-149,C:1-2,D:1-2"
    assert [problem.severity for problem in contents.report.problems] == ["warning"] * 4


@pytest.mark.parametrize("files", [{"runs/a": CHILD_LINE + PARENT_LINE}, {"key.tsv": CHILD_ROW + PARENT_ROW}])
def test_a_child_before_its_parent_is_refused(read, only_problem, files):
    assert ":1: error: The hop-1 line comes before its parent, which is on line 2" in only_problem(read(files))


def test_a_key_may_keep_its_hops_in_separate_files(read):
    contents = read({"key/a": CHILD_ROW, "key/b": PARENT_ROW})
    assert (contents.year, contents.report.problems) == (2016, [])
    assert [(row.parent_class, row.eclass) for row in contents.key] == [(1, 3), (0, 1)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("19\tC", "19\tR", "“R” is not a judgment of 2016"),
        ("19\tC", "19\tW", "A wrong answer has the class"),
        (f"C\tNAM\tC\t{ROOT}:1\t", "X\tNAM\tC\t0\t", f"needs one like {ROOT}:1."),
        (f"{ROOT}:1\t", "1\t", f"needs one like {ROOT}:1."),
        (":1:3", ":3", f"needs one like {ROOT}:1:1."),
        (":1:3", ":2:3", "its parent is in class 1"),
        (f"C\tNAM\tC\t{ROOT}:1\tNAM", "W\t0\tW\t0\t0", "its parent is wrong"),
        ("19\tC\tNAM", "19\tC\tPRO", "“PRO” is not a mention type"),
    ],
)
def test_what_stops_the_official_scorer_is_refused(read, only_problem, old, new, message):
    contents = read({"key.tsv": (PARENT_ROW + CHILD_ROW).replace(old, new)})
    assert contents.report.failed
    assert message in only_problem(contents)


@pytest.mark.parametrize(
    ("row", "query", "judgment", "year"),
    [
        ("1", "SF14_ENG_001", "C\tC\t1", 2014),
        ("1", "Q1", "W\tW\t0", 2014),
        ("1", "Q1", "C\tC\tQ1:1", 2015),
        ("Q1_0_001", "Q1", "W\tW\t0", 2015),
        ("1", "CSSF15_ENG_0413ec5116", "W\tW\t0", 2015),
    ],
)
def test_a_2015_key_is_told_from_one_of_2014(read, row, query, judgment, year):
    contents = read({"key.tsv": f"{row}\t{query}:per:age\tD1:0-9\t9\tD1:3-3\t{judgment}\n"})
    assert (contents.year, contents.report.problems) == (year, [])


def test_only_the_key_tells_the_year_of_a_run_with_other_ids(read):
    files = {"runs/a": PARENT_LINE, "runs/b": PARENT_LINE.replace("wren", "lark"), "key.tsv": PARENT_ROW}
    contents = read({name: text.replace(ROOT, "Q1") for name, text in files.items()})
    assert (contents.year, contents.report.problems) == (2016, [])


def test_an_answer_to_a_slot_that_the_hop_does_not_ask_is_pointed_out(read, only_problem):
    contents = read({"runs/a": PARENT_LINE + CHILD_LINE.replace("per:age", "per:title")})
    check_contents(contents, queries={ROOT: QUERY}, slots=scorer_slots(2016), documents={}, pairs=None)
    assert f"runs/a:2: warning: Query {ROOT} does not ask for per:title at hop 1" in only_problem(contents)


def test_the_writer_spells_classes_and_derives_their_mention_type(read):
    parent, child = read({"key.tsv": PARENT_ROW + CHILD_ROW}).key
    nominal = replace(child, marks={"mention": "NOM"}, class_mention="")
    assert list(write_key([nominal, parent], 2016)) == [
        f"{ROOT}_0_00{PARENT_ROW}",
        f"{ROOT}_1_001{CHILD_ROW[1:].replace('NAM', 'NOM')}",
    ]


def test_the_writer_leaves_out_children_without_a_fit_parent(read):
    parent, child = read({"key.tsv": PARENT_ROW + CHILD_ROW}).key
    assert not list(write_key([child], 2015))
    assert len(list(write_key([KeyRow(parent.response, Verdict.WRONG), child], 2015))) == 1
    assert len(list(write_key([replace(parent, eclass=2), child], 2015))) == 1


def test_rows_that_would_stop_the_scorer_are_unwritable():
    example = ColdStart()
    parent, child = example.responses["ilo"], example.responses["ilo_9"]
    assert not any(explain_unwritable(row, 2016) for row in example.key)
    for row, reason in [
        (KeyRow(parent, Verdict.REDUNDANT, 1), "already known"),
        (KeyRow(parent, Verdict.INEXACT), "without a class"),
        (KeyRow(child, Verdict.CORRECT, 1), "needs a parent"),
        (KeyRow(parent._replace(justification_offsets=""), Verdict.WRONG), "needs the spans"),
    ]:
        assert reason in explain_unwritable(row, 2016)


def draw_key(chance, year):
    """Yield rows in an order that the official scorer accepts, with every mark given."""

    def draw_spans(most):
        starts = chance.sample(range(900), chance.randint(1, most))
        return ",".join(f"D:1:{beg}-{beg + chance.randrange(150)}" for beg in starts)

    def draw_row(query, slot, parent_class, verdicts):
        filler = chance.choice(["NIL", "1", "C", "x" + "".join(chance.choices('é中🙂 \\/:#;"\u2028', k=4)) + "y"])
        response = Response(query, slot, filler, "D:1", draw_spans(2), "", draw_spans(4))
        marks = {mark.name: chance.choice(list(mark.choices)) for mark in LAYOUTS[year].marks}
        if (verdict := chance.choice(verdicts)) is Verdict.WRONG:
            return KeyRow(response, verdict, 0, marks)
        eclass = chance.randint(1, 4)
        return KeyRow(response, verdict, eclass, marks, parent_class, ("NAM", "NOM")[eclass % 2] * (year == 2016))

    verdicts = LAYOUTS[year].verdicts
    for _ in range(chance.randint(1, 6)):
        root = chance.choice([f"CSSF{year % 100}_ENG_{chance.getrandbits(40):010x}", f"CSSF{year % 100}_1"])
        yield (parent := draw_row(root, "gpe:births_in_city", 0, verdicts))
        for _ in range(chance.randrange(3)):
            allowed = verdicts if parent.eclass else [Verdict.WRONG]
            yield draw_row(name_child(parent.response), "per:title", parent.eclass, allowed)


@pytest.mark.parametrize("year", COLD_START_YEARS)
@pytest.mark.parametrize("seed", range(25))
def test_what_is_written_is_read_back(read, year, seed):
    chance = random.Random(seed)
    key = list(draw_key(chance, year))
    confidences = (chance.choice([1.0, 1e-7, 1 - chance.random()]) for _ in key)
    lines = [
        RunLine(row.response, c, "", chance.choice(["PER", "GPE"])) for row, c in zip(key, confidences, strict=True)
    ]
    run = Run("wren1", "wren", lines)
    contents = read({"a.tsv": "".join(write_run(run, year)), "b.tsv": "".join(write_key(key, year))})
    assert (contents.year, contents.report.problems, contents.runs, contents.key) == (year, [], [run], key)

    children_first = read(
        {"key.tsv": "".join(write_key(sorted(key, key=lambda r: -count_hops(r.response.query)), year))}
    )
    assert not children_first.report.problems
    assert sorted(children_first.key, key=lambda row: row.response) == sorted(key, key=lambda row: row.response)
