import pytest

from kbpassess.ranking.figures import scale_bars
from kbpassess.ranking.models import Proposal
from tests import quill
from tests.cast import finish_jobs


def read_confidence(item):
    return Proposal.objects.get(pk=item).confidence


def test_calibration_uses_the_confidence_from_before_the_verdict(evaluation, admin, ids):
    items = [ids["Zed"], ids["Ivo Vesk"]]
    before = sum(map(read_confidence, items))
    admin.judge(items[0])
    admin.judge(items[1], "wrong")
    for strategy in ("live", "votes"):
        admin.post("choose-order", strategy=strategy, aim="automatic")
        finish_jobs(evaluation)
    calibration = admin.read("model").context["calibration"]
    assert sum(map(read_confidence, items)) != pytest.approx(before)
    assert (calibration.judged, calibration.right, calibration.expected) == (2, 1, pytest.approx(before))


def test_an_imported_key_does_not_count_towards_calibration(evaluation, admin):
    admin.upload({"key.tsv": quill.write_key(("Ivo Vesk", "C", 1), ("Zed", "W", 0))})
    context = admin.read("model").context
    assert (context["ranking"].judged, context["calibration"]) == (2, None)


def test_a_run_s_quality_takes_verdicts_where_there_are_some_and_confidence_elsewhere(evaluation, admin, ids):
    admin.judge(ids["Pia Vesk"])
    admin.judge(ids["Zed"], "wrong")
    finish_jobs(evaluation)
    row = next(row for row in admin.read("model").context["ranking"].quality if row["run"] == "kestrel_1")
    expected = (1 + sum(read_confidence(ids[filler]) for filler in ("Ivo Vesk", "52", "poet"))) / 5
    assert (row["responses"], row["judged"], row["right"], row["estimate"]) == (5, 2, 1, pytest.approx(expected))


def test_bars_diverge_from_the_middle():
    assert [bar[2:] for bar in scale_bars([("a", -2.0), ("b", 1.0), ("c", 0.0)])] == [(-1, 1), (0, 0.5)]
