from datetime import datetime, timedelta

import pytest

from kbpassess.evaluations.models import Evaluation
from kbpassess.quality import figures, records
from kbpassess.quality.ratings import measure_pace
from kbpassess.work.models import Blind
from tests.cast import finish_jobs
from tests.review.conftest import mentions  # noqa: F401


def blind(person, item, *, is_check=False):
    Evaluation.objects.update(has_blinds=True)
    Blind.objects.create(task_id=item, user=person.user, is_check=is_check)
    return person


@pytest.fixture
def doubled(assessor, colleague, ids):
    said = {"Ivo": "correct correct", "Pia Vesk": "correct wrong", "Zed": "wrong wrong", "poet": "wrong wrong"}
    for filler, verdicts in said.items():
        first, second = verdicts.split()
        assessor.judge(ids[filler], first)
        blind(colleague, ids[filler]).judge(ids[filler], second)


def test_agreement_counts_only_blind_opinions(evaluation, admin, ids, doubled):
    admin.judge(ids["Pia Vesk"], "wrong")
    overall, slots, pairs = admin.read("agreement").context["figures"].agreement
    assert (overall.items, overall.observed, overall.kappa, overall.alpha) == (4, 0.75, 0.5, pytest.approx(8 / 15))
    assert dict(overall.matrix)["Correct"][overall.columns.index("Wrong")] == 1
    assert [(row.name, row.items) for row in slots + pairs] == [
        ("per:children", 3),
        ("per:title", 1),
        ("asa and col", 4),
    ]


def test_links_agree_by_type_and_by_entry(empty, admin, assessor, colleague, mentions):  # noqa: F811
    for name, first, second in [("first", "E1", "E2"), ("full", "E1", "E1"), ("town", "E3", "NIL")]:
        assessor.act("link", item=mentions[name], link=first)
        blind(colleague, mentions[name]).act("link", item=mentions[name], link=second)
    overall, types, _ = admin.read("agreement").context["figures"].agreement
    assert overall.matrix == [("An entry", [1, 1, 1]), ("NIL", [0, 0, 0])]
    assert [(row.name, row.items) for row in types] == [("GPE", 1), ("PER", 2)]


def test_a_large_evaluations_figures_come_from_a_job_and_are_the_same(evaluation, admin, doubled, monkeypatch):
    live = [admin.read(route).text.partition('id="figures"')[2] for route in ("agreement", "assessors")]
    monkeypatch.setattr(figures, "MOST_LIVE_DECISIONS", 1)
    assert "Waiting for a worker" in admin.read("agreement").text
    finish_jobs(evaluation)
    assert [admin.read(route).text.partition('id="figures"')[2] for route in ("agreement", "assessors")] == live


def test_a_persons_accuracy_moves_only_in_steps(evaluation, admin, assessor, ids, monkeypatch):
    monkeypatch.setattr(records, "STEP", 3)
    seen = []
    for filler in ("Ivo", "Zed", "poet", "52", "Dunholt", "Bram Osk"):
        if is_check := filler in ("Zed", "52"):
            admin.judge(ids[filler], "wrong" if filler == "Zed" else "correct")
            blind(assessor, ids[filler], is_check=is_check)
        assessor.judge(ids[filler], "wrong")
        record = assessor.read("my-record").context["record"]
        seen.append((record.judged, record.accuracy and record.accuracy[:2]))
    assert seen == [(1, None), (2, None), (3, (1, 1)), (4, (1, 1)), (5, (1, 1)), (6, (1, 2))]


def test_pace_ignores_pauses_and_shares_out_the_time_of_a_bulk_verdict():
    def pace(*seconds):
        return measure_pace(datetime(2020, 1, 1) + timedelta(seconds=second) for second in seconds)

    assert (pace(), pace(0), pace(0, 10, 1000, 1020), pace(0, 12, 12, 12)) == (None, None, 15, 4)
