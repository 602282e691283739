import shutil
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from kbpassess.cli import main
from kbpassess.formats.collection import read_collection
from tests import quill
from validation.strategies import building

SAMPLE = files("kbpassess") / "sample" / "harbour-news"
KEY = quill.write_key(("Ivo Vesk", "C", 1), ("Ivo", "C", 1), ("Pia Vesk", "R", 2), ("Zed", "W", 0))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pool" / "runs").mkdir(parents=True)
    for name, text in {**quill.FILES, "key.tsv": KEY}.items():
        (tmp_path / "pool" / name).write_text(text)
    return tmp_path / "pool"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def split(text):
    return [line.split("\t") for line in text.splitlines()]


def test_the_served_file_holds_the_keys_rows_in_the_order_that_gives_the_effort(tmp_path):
    header, row = split(run("replay", SAMPLE, "--served", tmp_path / "served").stdout)
    printed = dict(zip(header, row, strict=True))
    served = read_collection(SAMPLE, key_path=tmp_path / "served")
    assert len(served.key) == len(served.pool) == int(printed["responses"])
    assert served.rows == read_collection(SAMPLE).rows

    def count_classes(judgments):
        return len({(row.response.pair, row.eclass) for row in served.key[:judgments] if row.eclass})

    effort = int(printed["effort_90"])
    assert count_classes(effort - 1) < 0.9 * count_classes(None) <= count_classes(effort)


def test_several_strategies_share_a_table_and_a_chart(folder, tmp_path):
    result = run("replay", folder, "--strategy", "f1", "--strategy", "random", "--chart", tmp_path / "new" / "c.svg")
    assert [row[:3] for row in split(result.stdout)[1:]] == [["f1", "4", "2"], ["random", "4", "2"]]
    assert "judges 4 of the 9 pooled responses" in result.stderr
    assert "Random" in ElementTree.parse(tmp_path / "new" / "c.svg").getroot().itertext()


def test_one_served_file_cannot_hold_two_orders(folder, tmp_path):
    result = run("replay", folder, "--strategy", "live", "--strategy", "votes", "--served", tmp_path / "s", status=2)
    assert "one --strategy" in result.stderr


def test_a_key_that_judges_nothing_pooled_is_refused(folder):
    (folder / "key.tsv").write_text(quill.write_key(("Oda Vesk", "C", 1)))
    assert "nothing to replay" in run("replay", folder, status=1).stderr


def test_training_on_a_copy_of_the_pool_is_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert "very pool" in run("replay", folder, "--train", copy, status=1).stderr
    assert "very pool" in run("validate", folder, "--train", copy, "--out", tmp_path / "v", status=1).stderr


def test_shipped_weights_that_saw_the_pool_bring_a_warning(folder, monkeypatch):
    assert "very pool" not in run("replay", folder).stderr
    seen = {**building.load_shipped_weights("live"), "pools": [read_collection(folder).pool.checksum]}
    monkeypatch.setattr(building, "load_shipped_weights", lambda model: seen)
    assert "very pool" in run("replay", folder).stderr


def test_an_output_never_destroys_the_key(folder):
    run("replay", folder, "--served", folder / "key.tsv", "--strategy", "random")
    assert KEY in [path.read_text() for path in folder.glob("*key.tsv*")]


def test_the_key_changes_no_verdict(tmp_path):
    keyless = shutil.copytree(SAMPLE, tmp_path / "keyless", ignore=shutil.ignore_patterns("key.tsv"))
    assert run("validate", SAMPLE, "--out", tmp_path / "with").stdout.startswith("part\tname")
    assert run("validate", keyless, "--out", tmp_path / "without").stdout == ""
    assert (tmp_path / "with").read_text() == (tmp_path / "without").read_text()


def test_every_line_gets_one_verdict_and_equal_responses_the_same(folder, tmp_path):
    (folder / "slots.txt").write_text("Q1:per:children\n")
    (folder / "docs.sgm").unlink()
    run("validate", folder, "--out", tmp_path / "v", "--train", SAMPLE)
    rows = split((tmp_path / "v").read_text())
    assert [row[0] for row in rows] == [f"{name}_{n}" for name in ("kestrel_1", "osprey_1") for n in range(1, 6)]
    verdicts = dict(rows)
    assert verdicts["kestrel_1_1"] == verdicts["osprey_1_1"] == "1"
    assert verdicts["kestrel_1_4"] == "-1"


@pytest.mark.parametrize("strategy", ["live", "paper"])
def test_the_merged_run_scores_as_reported(tmp_path, strategy):
    folder = shutil.copytree(SAMPLE, tmp_path / "pool", ignore=shutil.ignore_patterns("runs"))
    merged = folder / "runs" / "merged"
    rows = split(run("validate", SAMPLE, "--out", tmp_path / "v", "--merged", merged, "--strategy", strategy).stdout)
    reported = next(row[3:] for row in rows if row[0] == "merged")
    assert [f"{float(x):.4f}" for x in split(run("score", folder).stdout)[1][1:]] == reported
    assert float(reported[-1]) > 0
    assert sum(row[0] == "pool" for row in rows) == {"live": 2, "paper": 4}[strategy]
