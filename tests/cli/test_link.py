import re
import shutil
from importlib.resources import files

import pytest

from kbpassess.formats.links.linking_set import read_linking
from linking.measures import is_right
from tests.cli.test_experiments import run, split

SAMPLE = files("kbpassess") / "sample" / "harbour-links"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KBPASSESS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "links")


@pytest.fixture
def link(tmp_path):
    def link(*arguments, status=0):
        result = run("link", *arguments, "--out", tmp_path / "out.tab", status=status)
        return result.stderr if status else split((tmp_path / "out.tab").read_text())

    return link


def test_every_query_gets_a_row_in_file_order(link):
    rows, sample = link(SAMPLE), read_linking(SAMPLE)
    assert [row[0] for row in rows] == [mention.id for mention in sample.mentions]
    assert all(entity_type and 0 < float(confidence) <= 1 for _, _, entity_type, confidence in rows)
    assert all(re.fullmatch(r"NIL\d{5}", row[1]) for row in rows if row[1].startswith("NIL"))
    assert sum(is_right(row[1], sample.gold[row[0]].link) for row in rows) > 0.7 * len(rows)


def list_indexes(home):
    """Return whole and half-built ones alike. Beside them lie only locks."""
    return [path for path in home.glob("bases/*") if path.is_dir()]


def test_the_gold_links_are_never_read_and_the_index_is_built_once(link, folder, home):
    expected = link(SAMPLE)
    (index,) = list_indexes(home)
    built = index.stat().st_ino
    (folder / "links.tab").write_text("not, links\n")
    assert link(folder) == expected
    assert [each.stat().st_ino for each in list_indexes(home)] == [built]


def test_runs_vote_and_the_earlier_output_is_kept(link, folder, tmp_path):
    voted = link(folder)
    shutil.rmtree(folder / "runs")
    assert link(folder) != voted
    (kept,) = tmp_path.glob(".out.tab.*")
    assert split(kept.read_text()) == voted


def test_training_changes_the_links_and_says_when_it_saw_the_answers(link, tmp_path):
    shipped = link(SAMPLE, "--method", "maxent")
    result = run("link", SAMPLE, "--method", "maxent", "--train", SAMPLE, "--out", tmp_path / "trained")
    assert "score will be too high" in result.stderr
    assert split((tmp_path / "trained").read_text()) != shipped


def test_training_links_to_another_base_are_refused(link, tmp_path):
    (tmp_path / "other.jsonl").write_text('{"id": "X1", "name": "Orvia"}\n')
    assert "none of the entries" in link(SAMPLE, "--kb", tmp_path / "other.jsonl", "--train", SAMPLE, status=1)


def test_a_folder_without_a_base_needs_one_named(link, folder):
    shutil.rmtree(folder / "kb")
    assert "--kb PATH" in link(folder, status=1)
    assert link(folder, "--kb", SAMPLE / "kb") == link(SAMPLE)


@pytest.mark.parametrize(
    ("line", "message"), [('{"id": "X2", "na', "entries.jsonl:2"), ('{"id": "X1", "name": "Vesk"}', "X1")]
)
def test_a_bad_base_is_refused_and_leaves_no_index(link, folder, home, line, message):
    (folder / "kb" / "entries.jsonl").write_text(f'{{"id": "X1", "name": "Orvia"}}\n{line}\n')
    assert message in link(folder, status=1)
    assert list_indexes(home) == []


def test_score_prints_the_diagnostic_tables():
    rows = split(run("score", SAMPLE, "--diagnose").stdout)
    assert ["Queries", str(len(read_linking(SAMPLE).gold))] in rows
    assert sum(row[0].startswith("# ") for row in rows) == 4
