import pytest

from kbpassess.ranking.training import load_weights
from kbpassess.reports.collection import load_collection
from tests import quill
from tests.cast import finish_jobs
from validation.strategies.building import load_shipped_weights
from validation.strategies.catalogue import TRAINERS

KEY = quill.write_key(("Ivo Vesk", "C", 1), ("Pia Vesk", "C", 2), ("Zed", "W", 0))


@pytest.fixture
def earlier(admin, other_admin):
    """Another evaluation of the same pool, judged in part, which the admin also administers."""
    other_admin.upload(quill.FILES | {"key.tsv": KEY})
    other_admin.evaluation.refresh_from_db()
    other_admin.evaluation.members.create(user=admin.user, role="admin")
    return other_admin.evaluation


def test_training_replaces_the_shipped_weights_until_the_admin_goes_back(evaluation, admin, earlier):
    assert admin.post("train", sources=["other"]).context["working"].kind == "train"
    finish_jobs(evaluation)
    for model in TRAINERS:
        assert load_weights(evaluation, model)["pools"] == [load_collection(earlier).pool.checksum]
    assert load_weights(evaluation, "votes") is None
    assert "trained on this very pool" in admin.read("model").text

    admin.post("restore-weights")
    finish_jobs(evaluation)
    assert load_weights(evaluation, "live") == load_shipped_weights("live")
    assert not evaluation.trainings.exists()
    assert "trained on this very pool" not in admin.read("model").text


def test_going_back_cancels_a_waiting_training(evaluation, admin, earlier):
    admin.post("train", sources=["other"])
    admin.post("restore-weights")
    finish_jobs(evaluation)
    assert load_weights(evaluation, "live") == load_shipped_weights("live")


@pytest.mark.parametrize("fault", ["itself", "none", "not an admin", "unjudged"])
def test_only_other_judged_evaluations_of_this_admin_can_be_trained_from(evaluation, admin, ids, earlier, fault):
    admin.judge(ids["Zed"])
    if fault == "not an admin":
        earlier.members.filter(user=admin.user).update(role="assessor")
    if fault == "unjudged":
        earlier.tasks.update(verdict="")
    sources = {"itself": ["other", "quill"], "none": []}.get(fault, ["other"])
    assert "Choose one or more of the listed" in admin.post("train", sources=sources).text
    assert not evaluation.trainings.exists()


def test_training_fails_if_the_admin_has_lost_the_source_meanwhile(evaluation, admin, earlier):
    admin.post("train", sources=["other"])
    earlier.members.filter(user=admin.user).delete()
    finish_jobs(evaluation)
    assert "ada no longer administers it" in admin.read("model").text


def test_training_needs_verdicts_of_both_sorts(evaluation, admin, earlier):
    earlier.tasks.filter(verdict="wrong").update(verdict="")
    admin.post("train", sources=["other"])
    finish_jobs(evaluation)
    assert "both correct and wrong verdicts" in admin.read("model").text
