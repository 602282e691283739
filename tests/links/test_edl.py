import pytest

from kbpassess.leaderboard.links import score_links
from kbpassess.links.mentions import load_mentions
from tests.cli.test_experiments import run, split
from tests.formats import test_edl
from tests.links import marsh
from tests.links.marsh import correct, find, read_links, upload

GOLD, RUN = (text.replace("m.0a", "E1") for text in (test_edl.GOLD, test_edl.RUN))
MATERIAL = {name: text for name, text in marsh.FILES.items() if name != "queries.xml"}
PARTS = {"gold": {"links.tab": GOLD}, "run": {"runs/wren": RUN}, "regions": {"quote_regions.tsv": "D1\t35\t43\n"}}


def score(evaluation, name):
    (entry,) = (entry for entry in score_links(evaluation, lambda *_: None)[1] if entry.name == "wren")
    (row,) = (row for row in entry.parts if (row["part"], row["measure"]) == ("all", name))
    return row["precision"], row["recall"]


@pytest.mark.parametrize("order", ["gold run regions", "regions run gold"])
def test_the_leaderboard_is_the_same_in_any_order_of_uploads(empty, admin, order):
    for part in order.split():
        upload(admin, PARTS[part])
    kinds = {mention.id: mention.mention_type for mention in load_mentions(empty)}
    assert kinds == {"D1:4-7": "NOM", "D1:9-19": "NAM", "D1:26-32": "NAM"}
    assert score(empty, "strong_all_match") == pytest.approx((2 / 3, 2 / 3))
    assert score(empty, "strong_typed_all_match") == pytest.approx((1 / 3, 1 / 3))


def test_gold_takes_out_no_mention_that_a_person_decided(empty, admin, assessor):
    upload(admin, MATERIAL | {"runs/wren": RUN.replace("Marta Quill", "MARTA QUILL")})
    correct(assessor, "D1:44-47", "E2")
    correct(assessor, "D1:9-19", "E3")
    upload(admin, PARTS["gold"])
    links = read_links(empty)
    assert (links["D1:44-47"], links["D1:9-19"]) == (("E2", "person"), ("E3", "person"))
    assert "D1:37-42" not in links


def test_a_run_keeps_its_links_when_queries_come_for_its_spans(empty, admin):
    upload(admin, PARTS["run"])
    upload(admin, {"mentions.csv": "id,mention,doc,start,end,gold\nEL1,poet,D1,4,8,E1\n"})
    assert score(empty, "strong_all_match") == (1 / 4, 1)


def test_review_marks_nominals_and_the_export_is_edl(empty, admin):
    upload(admin, MATERIAL | PARTS["gold"])
    pages = [admin.read("review-item", find(empty, key).pk).text for key in ("D1:4-7", "D1:9-19")]
    assert ["Nominal mention" in page for page in pages] == [True, False]
    assert split(admin.download("links.tab"))[1][2:] == ["poet", "D1:4-7", "E1", "PER", "NOM", "1.000000"]


@pytest.mark.parametrize("command", ["link", "cluster"])
def test_commands_answer_edl_in_edl(tmp_path, monkeypatch, command):
    monkeypatch.setenv("KBPASSESS_HOME", str(tmp_path / "home"))
    (tmp_path / "edl/kb").mkdir(parents=True)
    for name, text in (MATERIAL | PARTS["gold"]).items():
        (tmp_path / "edl" / name).write_text(text)
    run(command, tmp_path / "edl", "--out", tmp_path / "ours.tab")
    assert [row[6] for row in split((tmp_path / "ours.tab").read_text())] == ["NAM", "NOM", "NAM"]
    scores = run("score", tmp_path / "edl", "--run", tmp_path / "ours.tab").stdout
    assert "ours\tall\tstrong_mention_match\t1.00000000\t1.00000000" in scores
