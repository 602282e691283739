import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from kbpassess.cli import main

KEY = (
    "1\tQ1:per:title\tD1\tmayor\t5-9\t0-3\t0-30\tC\tC\tC\tC\t1\n"
    "1\tQ2:per:title\tD1\tjudge\t5-9\t0-3\t0-30\tC\tC\tC\tC\t1\n"
)
QUERIES = '<kbpslotfill><query id="Q1"><name>Bo Tarn</name><enttype>PER</enttype></query></kbpslotfill>'


@pytest.fixture
def folder(tmp_path):
    runs = tmp_path / "pool" / "runs"
    runs.mkdir(parents=True)
    (runs / "a").write_text("Q1\tper:title\twren1\tD1\tmayor\t5-9\t0-3\t0-30\t1\n")
    (runs / "b").write_text("Q1\tper:title\theron1\tD1\tMayor\t5-10\t0-3\t0-30\t1\n")
    (runs.parent / "key.tsv").write_text(KEY)
    (runs.parent / "docs.sgm").write_text("Never read, so never refused.")
    return runs.parent


def run(*arguments):
    return CliRunner().invoke(main, ["score", *map(str, arguments)], catch_exceptions=False)


def recall(result):
    return [float(line.split("\t")[2]) for line in result.stdout.splitlines()[1:]]


def test_scores_go_to_standard_output_and_the_unjudged_count_to_standard_error(folder):
    result = run(folder)
    assert result.stdout.splitlines() == [
        "run\tprecision\trecall\tf1",
        "heron1\t0.00000000\t0.00000000\t0.00000000",
        "wren1\t1.00000000\t0.50000000\t0.66666667",
    ]
    assert "Unjudged responses: 1 of 2. They are not in the key, and count as wrong." in result.stderr


@pytest.mark.parametrize(
    ("flags", "expected"),
    [(["--nocase"], 0), (["--anydoc"], 0), (["--nocase", "--anydoc"], 0.5), (["--nocase", "--ignoreoffsets"], 0.5)],
)
def test_flags_reach_the_scorer(folder, flags, expected):
    assert recall(run(folder, *flags))[0] == expected


def test_pairs_come_from_slots_txt_else_the_queries_else_the_key_and_runs(folder):
    assert "every pair in the key or in any run" in run(folder).stderr
    (folder / "queries.xml").write_text(QUERIES)
    result = run(folder)
    assert recall(result) == [0, 1]
    assert "key.tsv:2: warning: There is no query “Q2”" in result.stderr
    (folder / "slots.txt").write_text("Q2:per:title\n")
    assert recall(run(folder)) == [0, 0]


@pytest.mark.parametrize(("given", "expected"), [("export", [0, 1]), ("export/key.tsv", [0, 0.5])])
def test_an_exported_key_replaces_the_folders_own(folder, tmp_path, given, expected):
    (tmp_path / "export").mkdir()
    (tmp_path / "export/key.tsv").write_text(KEY)
    (tmp_path / "export/slots.txt").write_text("Q1:per:title\n")
    (folder / "key.tsv").write_text("Never read, so never refused.")
    assert recall(run(folder, "--key", tmp_path / given)) == expected


def test_an_empty_key_leaves_everything_unjudged(folder):
    (folder / "key.tsv").write_text("")
    assert "Unjudged responses: 2 of 2." in run(folder).stderr


def test_bad_input_gives_file_and_line_and_no_scores(folder):
    (folder / "key.tsv").write_text(KEY + "1\tQ1:per:title\n")
    result = run(folder)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "key.tsv:3: error: The line has 2 columns" in result.stderr


@pytest.mark.parametrize(("part", "expected"), [("runs", "holds no key"), ("key.tsv", "holds no runs")])
def test_runs_and_a_key_are_both_needed(folder, part, expected):
    result = run(folder / part)
    assert result.exit_code == 1
    assert expected in result.stderr


def test_scoring_does_not_load_django(folder):
    program = (
        "import sys; from kbpassess.cli.score import score;"
        "score(sys.argv[1:], standalone_mode=False); sys.exit('django' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, folder], cwd=Path(__file__).parents[2], check=True)


@pytest.fixture
def linking(tmp_path):
    runs = tmp_path / "linking" / "runs"
    runs.mkdir(parents=True)
    (runs / "wren.tab").write_text("EL1\tE1\tPER\t0.9\nEL2\tE1\tPER\t0.4\n")
    (runs.parent / "links.tab").write_text("EL1\tE1\tPER\nEL2\tNIL1\tUKN\n")
    return runs.parent


def test_a_linking_folder_is_scored_by_part_and_measure(linking, tmp_path):
    (tmp_path / "mine.tsv").write_text("EL1\tE1\nEL2\tNIL\n")
    result = run(linking, "--run", tmp_path / "mine.tsv")
    rows = result.stdout.splitlines()
    assert rows[:2] == ["run\tpart\tmeasure\tprecision\trecall\tf1", "mine\tall\tmicro_accuracy" + "\t1.00000000" * 3]
    assert "wren\tall\tstrong_link_match\t0.50000000\t1.00000000\t0.66666667" in rows
    assert "wren\tNIL\tmicro_accuracy" + "\t0.00000000" * 3 in rows
    assert "Gold links without a type: 1 of 2" in result.stderr


def test_another_key_replaces_the_gold_links(linking):
    result = run(linking, "--key", linking / "runs" / "wren.tab")
    assert "wren\tall\tmicro_accuracy" + "\t1.00000000" * 3 in result.stdout


@pytest.mark.parametrize(
    ("removed", "options", "expected"),
    [
        ("links.tab", [], "no gold links"),
        ("runs/wren.tab", [], "no runs"),
        ("none", ["--anydoc"], "for slot filling"),
        ("none", ["--diagnose"], "no linking queries"),
    ],
)
def test_links_that_cannot_be_scored_are_refused(linking, removed, options, expected):
    (linking / removed).unlink(missing_ok=True)
    result = run(linking, *options)
    assert result.exit_code == 1
    assert expected in result.stderr
