from kbpassess.formats.verdicts import write_verdicts, write_whole_run
from validation.records import Response, Run, RunLine


def make_run(name, *candidates):
    return Run(name, name, [RunLine(Response("Q2", "per:age", "52", "D1"), None, c) for c in candidates])


def test_column_3_names_a_candidate_only_where_it_is_unique():
    runs = [make_run("a", "SFV_1_1_7", "SFV_1_1_9"), make_run("b", "", ""), make_run("c", "1", "2")]
    lines = write_verdicts((run, [True, False]) for run in [*runs, make_run("d", "2", "3")])
    assert " ".join("".join(lines).split()) == "SFV_1_1_7 1 SFV_1_1_9 -1 b_1 1 b_2 -1 c_1 1 c_2 -1 d_1 1 d_2 -1"


def test_a_whole_run_says_nil_for_the_pairs_that_it_leaves_out():
    lines = write_whole_run(make_run("a", ""), [("Q2", "per:age"), ("Q1", "per:age")], 2011)
    assert lines == ["Q1\tper:age\ta\tNIL\n", "Q2\tper:age\ta\tD1\t52\n"]
