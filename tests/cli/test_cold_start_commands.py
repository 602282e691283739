import pytest
from click.testing import CliRunner

from kbpassess.cli import main
from kbpassess.formats.folder import read_folder
from tests.cold_start import ColdStart
from validation.strategies.catalogue import STRATEGIES


@pytest.fixture
def folder(tmp_path):
    return ColdStart().write(tmp_path / "pool")


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_check_files_finds_no_fault(folder):
    assert run("check-files", folder).stdout.startswith("Found 2 queries, 2 documents, 2 runs, 12 judgments.")


def test_score_gives_the_overall_micro_score_or_the_full_table(folder):
    result = run("score", folder)
    assert result.stdout.splitlines()[::2] == ["run\tprecision\trecall\tf1", "birch_1" + "\t0.50000000" * 3]
    assert result.stderr == "Responses scored: 12. Ignored because they are not in the key: 1.\n"
    assert "birch_1\tLDC-MEAN\tmacro\tall" + "\t0.62500000" * 3 in run("score", folder, "--full").stdout


def test_every_strategy_replays_both_hops(folder):
    rows = run("replay", folder, "--audit", *(f"--strategy={name}" for name in STRATEGIES)).stdout.splitlines()[1:]
    # Ilo's age is one class, though two of his mentions are asked for it.
    assert [row.split("\t")[:3] for row in rows] == [[name, "12", "5"] for name in STRATEGIES]


def test_the_served_rows_are_a_key_with_the_same_scores(folder, tmp_path):
    run("replay", folder, "--served", tmp_path / "key.tsv")
    assert run("score", folder, "--key", tmp_path / "key.tsv").stdout == run("score", folder).stdout


def test_validate_writes_a_verdict_for_each_line_and_a_sound_merged_run(folder, tmp_path):
    run("validate", folder, "--out", tmp_path / "verdicts", "--merged", tmp_path / "merged.tsv")
    assert len((tmp_path / "verdicts").read_text().splitlines()) == 14
    merged = read_folder(tmp_path / "merged.tsv")
    assert (merged.year, merged.report.problems, merged.runs[0].lines[0].filler_type) == (2016, [], "PER")
