import pytest

from kbpassess.formats.checks import check_contents
from validation.records import Query
from validation.slots import scorer_slots

EVALUATION = {
    "queries": {"Q1": Query("Q1", "Bo Tarn", "PER", ignore=("per:religion",))},
    "slots": scorer_slots(2013),
    "documents": {"D1": "Bo Tarn, harbour\nmaster of Fen &amp; Co, is 40."},
    "pairs": None,
}


def line(query="Q1", slot="per:title", docid="D1", filler="harbour master", offsets="9-22"):
    return f"{query}\t{slot}\theron1\t{docid}\t{filler}\t{offsets}\t0-6\t0-46\t1\n"


@pytest.fixture
def check(read):
    def check(files, **changes):
        contents = read(files)
        check_contents(contents, **EVALUATION | changes)
        assert not contents.report.failed
        return [str(problem) for problem in contents.report.problems]

    return check


@pytest.mark.parametrize(
    "sound", [line(), line(filler="Fen & Co", offsets="27-38"), line(filler="1990-XX-XX"), line(offsets="0-1,9-22")]
)
def test_a_sound_line_gets_no_warning(check, sound):
    assert check({"runs/a": sound}) == []


@pytest.mark.parametrize(
    ("flawed", "expected"),
    [
        (line(query="Q9"), "There is no query “Q9”"),
        (line(slot="per:member_of"), "drops out of the score"),
        (line(slot="per:religion"), "Query Q1 ignores per:religion"),
        (line(slot="org:website"), "org:website is not asked of query Q1"),
        (line(docid="D9"), "The document “D9” is missing"),
        (line(offsets="9-24"), "its offsets point at “harbour\\nmaster o”"),
        (line(offsets="9-47"), "pass the end of D1, which has 47 characters"),
    ],
)
def test_a_flawed_line_gets_one_warning_with_its_place(check, flawed, expected):
    (warning,) = check({"runs/a": line() + "\n" + flawed})
    assert warning.startswith("runs/a:3: warning:")
    assert expected in warning


def test_a_list_of_pairs_decides_what_is_asked(check):
    (warning,) = check({"runs/a": line() + line(slot="per:religion")}, pairs=[("Q1", "per:religion")])
    assert warning.startswith("runs/a:1: warning: per:title is not asked")


def test_nothing_is_held_against_parts_that_have_not_arrived(check):
    assert check({"runs/a": line(query="Q9", docid="D9")}, queries={}, documents={}) == []


def test_a_second_answer_to_a_single_valued_slot_would_stop_the_scorer(check):
    (warning,) = check({"runs/a": line(slot="per:age") * 2})
    assert warning.startswith("runs/a:2: warning: per:age takes one answer, and line 1")


@pytest.mark.parametrize(("judgment", "expected"), [("R\t1", "holds both correct"), ("C\t0", "has class 0")])
def test_a_class_that_misleads_the_scorer_gets_a_warning(check, judgment, expected):
    row = "1\tQ1:per:title\tD1\tharbour master\t9-22\t0-6\t0-46\tC\tC\tC\t{}\n"
    (warning,) = check({"key.tsv": row.format("C\t1") + row.format(judgment)})
    assert warning.startswith("key.tsv:2: warning:")
    assert expected in warning


def test_queries_and_lists_are_checked_too(check):
    query = '<query id="Q1"><name>Bo</name><docid>D9</docid><enttype>PER</enttype></query>'
    files = {
        "queries.xml": f"<kbpslotfill>{query}</kbpslotfill>",
        "slots.txt": "Q9:per:age",
        "known.tsv": "Q1\tper:x\ty",
    }
    assert [warning.split(": ")[0] for warning in check(files)] == ["slots.txt:1", "known.tsv:1", "queries.xml:1"]
