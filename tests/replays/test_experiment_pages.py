from tests import quill
from tests.cast import finish_jobs

KEY = {"key.tsv": quill.write_key(("Ivo Vesk", "C", 1), ("Pia Vesk", "C", 2), ("Zed", "W", 0))}


def fetch(admin, file):
    return admin.read("experiment-file", file).text


def test_the_pages_say_what_is_missing(admin):
    assert "There is no key to replay" in admin.read("replay").text
    assert "No runs to validate" in admin.read("validation").text
    assert admin.client.get(admin.url("experiment-file", "verdicts.tsv")).status_code == 404


def test_a_replay_shows_progress_and_then_the_judged_part(evaluation, admin):
    admin.upload(KEY)
    assert "Waiting for a worker" in admin.post("replay", strategies=["live", "random"], audit="on").text
    finish_jobs(evaluation)
    page = admin.read("replay").text
    assert "judges 3 of the 9 pooled responses" in page
    assert '<svg xmlns="http://www.w3.org/2000/svg" class="chart"' in page
    assert "hx-trigger" not in page
    rows = [line.split("\t")[:3] for line in fetch(admin, "effort.tsv").splitlines()[1:]]
    assert rows == [["live", "3", "2"], ["random", "3", "2"]]


def test_a_replay_needs_a_strategy(evaluation, admin):
    admin.upload(KEY)
    assert "Choose at least one strategy" in admin.post("replay").text
    assert not evaluation.jobs.filter(kind="replay").exists()


def test_validation_gives_its_files_without_a_key_and_its_measures_with_one(evaluation, admin):
    admin.post("validation", strategy="live")
    finish_jobs(evaluation)
    assert "Nothing to measure it by" in admin.read("validation").text
    verdicts = fetch(admin, "verdicts.tsv")
    assert len(verdicts.splitlines()) == 10
    assert "\tmerged\t" in fetch(admin, "merged.tsv")

    admin.upload(KEY)
    admin.post("validation", strategy="live")
    finish_jobs(evaluation)
    assert "Best single run: kestrel_1" in admin.read("validation").text
    assert fetch(admin, "verdicts.tsv") == verdicts


def test_an_oracle_cannot_validate(evaluation, admin):
    admin.post("validation", strategy="f1")
    assert not evaluation.jobs.filter(kind="validate").exists()


def test_a_result_says_when_the_runs_have_changed_since(evaluation, admin):
    admin.post("validation", strategy="live")
    finish_jobs(evaluation)
    assert "files have changed" not in admin.read("validation").text
    admin.upload({"runs/c": quill.write_run("heron_1", *quill.children("Oda Vesk"))})
    assert "files have changed" in admin.read("validation").text
