from itertools import chain

import pytest

from kbpassess.ranking import consulting, ranking, storing
from kbpassess.ranking.consulting import consult
from kbpassess.ranking.forms import OPTIONS
from kbpassess.ranking.loading import load_judgments, load_pool
from kbpassess.ranking.models import Proposal
from kbpassess.ranking.storing import KEPT_VERSIONS
from kbpassess.reports.collection import load_collection
from tests import quill
from tests.cast import finish_jobs
from tests.installation import SAMPLE


def list_queue(evaluation):
    return list(evaluation.tasks.filter(kind="response", verdict="").order_by("position").values_list("pk", flat=True))


def upload_sample(admin):
    admin.upload({str(path.relative_to(SAMPLE)): path.read_bytes() for path in SAMPLE.rglob("*") if path.is_file()})
    admin.evaluation.refresh_from_db()


def test_a_burst_of_verdicts_refits_once_and_sends_repeats_to_the_back(evaluation, assessor, ids):
    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Zed"], "wrong")
    assert evaluation.jobs.filter(state="queued").count() == 1
    finish_jobs(evaluation)
    assert evaluation.tasks.filter(kind="response", verdict="").latest("position").pk == ids["IVO VESK"]


def test_a_pool_with_nothing_left_to_judge_is_still_ranked(empty, admin):
    upload_sample(admin)
    admin.judge(empty.tasks.filter(kind="response").first().pk, "wrong")
    finish_jobs(empty)
    assert set(empty.jobs.values_list("state", flat=True)) == {"done"}
    assert empty.rankings.latest("version").judged == empty.tasks.filter(kind="response", active=True).count()
    assert admin.deal() == []


def test_an_empty_pool_has_nothing_to_consult(empty):
    assert consult(empty) is None


def test_loaded_judgments_agree_with_the_exported_key(empty, admin):
    upload_sample(admin)
    pool, ids = load_pool(empty)
    collection = load_collection(empty)

    def describe(pool, j):
        return dict(zip(pool.responses, zip(j.judged, j.right, j.known, j.inexact, j.eclass, strict=True), strict=True))

    assert collection.judgments.known.any()
    assert describe(pool, load_judgments(empty, ids)[0]) == describe(collection.pool, collection.judgments)


def test_judgments_keep_their_first_order_and_a_class_is_known_as_a_whole(evaluation, assessor, ids, kit):
    items = [ids[filler] for filler in ("Zed", "Ivo", "52", "Ivo Vesk")]
    for item in items[:3]:
        assessor.judge(item)
    assessor.judge(ids["Ivo Vesk"], "redundant", eclass=2)
    assessor.judge(ids["Zed"], "wrong")
    found = consult(evaluation)
    sequence = found.judgments.sequence
    assert found.ids[sequence].tolist() == items
    assert found.judgments.known[sequence].tolist() == [False, True, False, True]
    assert found.judgments.eclass[sequence].tolist() == [0, 2, 1, 2]


def test_a_dispute_teaches_nothing_earns_nothing_and_is_not_queued(evaluation, assessor, colleague, ids):
    assessor.judge(ids["IVO VESK"])
    before = consult(evaluation).ranking.confidence
    assessor.judge(ids["Ivo Vesk"], "redundant")
    assert consult(evaluation).judgments.known.sum() == 2
    colleague.judge(ids["Ivo Vesk"], "wrong")
    consulting._find_shelf.cache_clear()  # A fit starts from the last one, and stops a little short.
    found = consult(evaluation)
    assert found.ranking.confidence == pytest.approx(before)
    assert (found.ids[found.judgments.right].tolist(), found.judgments.known.any()) == ([ids["IVO VESK"]], False)
    assert sorted(found.ids[list(found.ranking.order)]) == sorted(list_queue(evaluation))
    finish_jobs(evaluation)
    assert sum(band["judged"] for band in evaluation.rankings.latest("version").calibration) == 1


def test_the_strategy_is_built_again_only_when_the_pool_or_the_policy_changes(evaluation, admin, ids, monkeypatch):
    aims, build = [], consulting.build_strategy
    monkeypatch.setattr(consulting, "build_strategy", lambda *given: aims.append(given[2].aim) or build(*given))
    admin.judge(ids["Zed"])
    finish_jobs(evaluation)
    consult(evaluation)
    assert aims == []
    admin.post("choose-order", strategy="live", aim="scores")
    finish_jobs(evaluation)
    admin.upload({"run": quill.write_run("wren_1", ("children", "Oda Vesk"))})
    assert aims == ["scores", "scores"]


@pytest.mark.parametrize("strategy", [name for name, *_ in OPTIONS["strategy"]])
def test_the_queue_follows_the_chosen_strategy(evaluation, admin, ids, strategy):
    admin.judge(ids["Zed"], "wrong")
    finish_jobs(evaluation)
    admin.post("choose-order", strategy=strategy, aim="automatic")
    finish_jobs(evaluation)
    found = consult(evaluation, strategy)
    assert list_queue(evaluation) == found.ids[list(found.ranking.order)].tolist()
    assert admin.read("model").context["ranking"].strategy == strategy


def test_an_oracle_cannot_be_chosen(evaluation, admin):
    assert "Choose one of the listed" in admin.post("choose-order", strategy="f1", aim="automatic").text
    assert admin.read("model").context["policy"].strategy == "live"


def test_what_an_audit_moves_forward_must_be_served_in_its_turn(evaluation, monkeypatch):
    *rest, drawn = list_queue(evaluation)

    def mix(evaluation, ids, judgments, order):
        index = ids.tolist().index(drawn)
        return chain([next(order), index], (other for other in order if other != index))

    monkeypatch.setattr(ranking, "mix_audit", mix)
    ranking.refit_head(evaluation, lambda share, step: None)
    assert list_queue(evaluation) == [rest[0], drawn, *rest[1:]]
    assert [proposal.pk for proposal in Proposal.objects.filter(priority=None)] == [drawn]


def test_old_versions_are_pruned_and_their_proposals_stay(evaluation, assessor, ids):
    assessor.judge(ids["Zed"])
    for _ in range(KEPT_VERSIONS + 3):
        ranking.rank(evaluation, lambda share, step: None, whole=False)
    assert sorted(evaluation.rankings.values_list("version", flat=True)) == [1, *range(5, KEPT_VERSIONS + 5)]
    assert Proposal.objects.count() == quill.RESPONSES


def test_an_order_longer_than_a_turn_is_stored_in_full(evaluation, monkeypatch):
    monkeypatch.setattr(storing, "TURN_ROWS", 2)
    version = ranking.rank(evaluation, lambda share, step: None, whole=True)
    wanted = sorted(list_queue(evaluation), reverse=True)
    assert len(wanted) > 4
    entries = [storing.Entry(pk, 0.5, f"Reason {pk}", "", None, False) for pk in wanted]
    storing.store_order(version, entries, lambda share, step: None)
    assert list_queue(evaluation) == wanted
    assert dict(Proposal.objects.values_list("task", "reason")) == {entry.task: entry.reason for entry in entries}
