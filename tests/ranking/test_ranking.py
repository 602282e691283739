from tests.cast import finish_jobs
from tests.installation import SAMPLE


def test_a_burst_of_verdicts_refits_once_and_sends_repeats_to_the_back(evaluation, assessor, ids):
    assessor.judge(ids["Ivo Vesk"], "wrong")
    finish_jobs(evaluation)
    assert assessor.call("api-next").json()["filler"] == "IVO VESK"
    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Zed"], "wrong")
    assert evaluation.jobs.filter(state="queued").count() == 1
    finish_jobs(evaluation)
    assert evaluation.tasks.filter(kind="response", verdict="").latest("position").pk == ids["IVO VESK"]


def test_a_pool_with_nothing_left_to_judge_is_ranked_by_the_fitted_model(empty, admin):
    admin.upload({str(path.relative_to(SAMPLE)): path.read_bytes() for path in SAMPLE.rglob("*") if path.is_file()})
    admin.judge(empty.tasks.filter(kind="response").first().pk, "wrong")
    finish_jobs(empty)
    assert set(empty.jobs.values_list("state", flat=True)) == {"done"}
    assert empty.rankings.latest("pk").method == "logistic regression"
    assert admin.deal() == []
