import pytest

from kbpassess.audits.estimating import load_estimates, update_estimates
from kbpassess.audits.models import Audit
from kbpassess.audits.queue import note_refit
from kbpassess.pool.models import Response
from kbpassess.pool.runs import revise_run
from kbpassess.work.dealing import select_waiting
from tests import quill
from tests.cast import finish_jobs
from tests.leaderboard.reading import read_runs
from validation.audit import estimates, sampling


@pytest.fixture(autouse=True)
def _audit_of_four(monkeypatch):
    monkeypatch.setattr(sampling, "_SMALLEST", 4)
    monkeypatch.setattr(estimates, "FEWEST_VERDICTS", 2)


def press(admin, action):
    admin.post("change-audit", do=action)
    finish_jobs(admin.evaluation)
    admin.evaluation.refresh_from_db()
    return admin.read("progress")


def list_queue(evaluation):
    return list(select_waiting(evaluation, Response.KIND).order_by("position").values_list("pk", flat=True))


def judge_sample(admin):
    while press(admin, "update").context["standing"].waiting:
        admin.judge(list_queue(admin.evaluation)[0])
    return admin.read("progress")


def test_the_first_visit_measures_without_being_asked(evaluation, admin):
    assert admin.read("progress").context["job"].is_unfinished
    finish_jobs(evaluation)
    assert "Start an audit" in admin.read("progress").text
    assert evaluation.jobs.filter(kind="estimate").count() == 1


def test_an_empty_pool_cannot_be_audited(empty, admin):
    assert "The pool is empty" in press(admin, "update").text
    assert "nothing to audit" in admin.post("change-audit", do="start").text
    assert not Audit.objects.exists()


@pytest.mark.parametrize(("action", "reason"), [("stop", "No audit"), ("extend", "No audit"), ("x", "Choose what")])
def test_what_cannot_be_done_is_refused(evaluation, admin, action, reason):
    assert reason in admin.post("change-audit", do=action).text


def test_assessors_see_nothing_of_the_audit(evaluation, admin, assessor):
    press(admin, "start")
    assert assessor.client.get(assessor.url("progress")).status_code == 403
    assert assessor.post("change-audit", do="stop").status_code == 403
    assert "audit" not in str(assessor.sync(cards=[])).lower()


def test_an_audit_enters_the_queue_until_it_is_stopped(evaluation, admin):
    plain = list_queue(evaluation)
    assert "The audit needs 4 more verdicts" in press(admin, "start").text
    mixed = list_queue(evaluation)
    assert mixed != plain
    assert sorted(mixed) == sorted(plain)
    press(admin, "stop")
    assert list_queue(evaluation) == plain
    assert press(admin, "extend").context["standing"].sample == 4
    assert list_queue(evaluation) == mixed
    assert press(admin, "extend").context["standing"].sample == 6


def test_a_job_that_runs_again_keeps_the_sample(evaluation, admin, ids):
    press(admin, "start")
    frame = bytes(Audit.objects.get().frame)
    admin.judge(ids["Zed"], "wrong")
    update_estimates(evaluation, lambda share, step: None)
    assert bytes(Audit.objects.get().frame) == frame


def test_estimates_survive_a_withdrawn_run_but_not_a_new_one(evaluation, admin):
    press(admin, "start")
    assert "Estimated scores" in judge_sample(admin).text
    revise_run(evaluation.runs.get(name="osprey_1"), team="osprey", withdrawn=True)
    evaluation.refresh_from_db()
    assert load_estimates(evaluation) is None
    press(admin, "update")
    assert [run.name for run in load_estimates(evaluation).runs] == ["kestrel_1"]

    admin.upload({"runs/c": quill.write_run("wren_1", *quill.children("Oda Vesk"))})
    assert "no longer covers the pool" in press(admin, "update").text
    assert load_estimates(evaluation) is None
    assert "The audit needs" in press(admin, "start").text


def test_undoing_an_earlier_verdict_uncovers_the_pool_until_it_is_judged_again(evaluation, admin, ids):
    action = admin.judge(ids["Zed"], "wrong")
    press(admin, "start")
    admin.act("undo", target=action)
    assert "no longer covers" in press(admin, "update").text
    admin.judge(ids["Zed"], "wrong")
    assert "no longer covers" not in press(admin, "update").text


def test_a_finished_pool_shows_the_official_scores(evaluation, admin, ids):
    for pk in list_queue(evaluation):
        admin.judge(pk, "wrong" if pk == ids["Zed"] else "correct")
    assert "Every pooled response is judged" in press(admin, "update").text
    official = {name: pytest.approx([run["f1"]] * 3) for name, run in read_runs(admin).items()}
    assert {run.name: run.f1 for run in load_estimates(evaluation).runs} == official


@pytest.mark.parametrize(("judged", "is_due"), [(1, False), (quill.RESPONSES, True)])
def test_a_refit_asks_for_an_estimate_only_when_one_is_due(evaluation, admin, judged, is_due):
    press(admin, "update")
    note_refit(evaluation, judged)
    assert evaluation.jobs.filter(kind="estimate", state="queued").exists() == is_due


def test_the_page_only_reads_what_is_stored(evaluation, admin, django_assert_max_num_queries):
    press(admin, "start")
    judge_sample(admin)
    with django_assert_max_num_queries(10):
        admin.read("progress")
