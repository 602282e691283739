import csv
import io

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from kbpassess.accounts.credentials import issue_token
from kbpassess.audits.estimating import load_estimates
from kbpassess.pool.models import Response
from kbpassess.pool.runs import revise_run
from tests import quill
from tests.audits.test_progress import judge_sample, press
from tests.cast import finish_jobs
from tests.leaderboard.reading import read_runs, read_scored
from tests.links import marsh
from validation.audit import estimates, sampling

PAGES = ["scores", "scores-comparison", "scores-parts", "scores-errors"]


def read_table(admin, table, **filters):
    return list(csv.DictReader(io.StringIO(read_scored(admin, "scores-table", table, **filters).text[1:])))


def call(admin, route, *arguments, **filters):
    headers = {"Authorization": f"Token {issue_token(admin.user)}"}
    return Client().get(admin.url(route, *arguments), filters, headers=headers)


def test_every_page_waits_for_the_job_and_then_says_that_there_are_no_runs(empty, admin):
    assert "Waiting for a worker" in admin.read("scores").text
    assert all("No runs to score" in read_scored(admin, page).text for page in PAGES)


def test_scores_with_unjudged_responses_come_with_the_guess_everywhere(admin, ids):
    admin.judge(ids["Pia Vesk"])
    assert read_runs(admin)["kestrel_1"]["estimated_precision"] > 0.2
    assert all("the model’s guess" in admin.read(page).text for page in PAGES)
    assert "The model’s guess" in admin.read("scores-report", team="kestrel").text
    rows = [*read_table(admin, "runs"), *read_table(admin, "parts")]
    rows += [row for route in ["api-scores", "api-scores-parts"] for row in call(admin, route).json()["results"]]
    assert {(row["estimate"], bool(row.get("estimated_f1_high"))) for row in rows} == {("guess", False)}
    assert all(0 <= float(row["estimated_f1"]) <= 1 for row in rows)
    comparison = call(admin, "api-scores-comparison", first="osprey_1", second="kestrel_1").json()
    assert (comparison["estimate"], comparison["p_value"]) == ("guess", 1)
    assert comparison["difference"] == pytest.approx(-1 / 3)


def test_an_audit_replaces_the_guess_for_the_official_scores(evaluation, admin, monkeypatch):
    monkeypatch.setattr(sampling, "_SMALLEST", 4)
    monkeypatch.setattr(estimates, "FEWEST_VERDICTS", 2)
    read_runs(admin)
    press(admin, "start")
    judge_sample(admin)
    runs = read_runs(admin)
    for name, _, _, f1 in load_estimates(evaluation).runs:
        assert tuple(runs[name][f"estimated_f1{end}"] for end in ["_low", "", "_high"]) == f1
    assert "The audit’s estimate" in admin.read("scores").text
    assert read_runs(admin, nocase="on")["osprey_1"]["estimate"] == "guess"


def test_a_judged_pool_needs_no_estimate(evaluation, admin):
    for response in Response.objects.all():
        admin.judge(response.pk, "wrong")
    assert [run.get("estimate") for run in read_runs(admin).values()] == [None, None]
    assert "guess" not in admin.read("scores").text


def test_lenient_flags_have_a_board_of_their_own(admin, ids):
    admin.judge(ids["Ivo Vesk"])
    assert read_runs(admin, anydoc="on", nocase="on")["osprey_1"]["unjudged"] == 3
    assert read_runs(admin)["osprey_1"]["unjudged"] == 4
    assert read_table(admin, "runs", anydoc="on", nocase="on")[0]["lenient"] == "anydoc nocase"


@pytest.mark.parametrize("change", ["verdict", "withdrawal"])
def test_old_figures_are_marked_until_the_job_has_run(evaluation, admin, ids, change):
    assert call(admin, "api-scores").status_code == 409
    assert "out of date" not in read_scored(admin).text
    if change == "verdict":
        admin.judge(ids["Zed"])
    else:
        revise_run(evaluation.runs.get(name="osprey_1"), team="osprey", withdrawn=True)
    assert "out of date" in admin.read("scores").text
    assert "out of date" in admin.read("scores-report", team="kestrel").text
    assert call(admin, "api-scores").json()["results"][0]["is_current"] is False
    finish_jobs(evaluation)
    assert "out of date" not in read_scored(admin).text


def test_errors_are_sorted_into_kinds_and_open_their_items(evaluation, admin, ids):
    key = [("Ivo Vesk", "C", 1), ("Ivo", "C", 1), ("Pia Vesk", "C", 2), ("Zed", "W", 0)]
    admin.upload({"key.tsv": quill.write_key(*key)})
    admin.judge(ids["Dunholt"], "inexact")
    page = read_scored(admin, "scores-errors", run="osprey_1")
    assert {(error["kind"], error["given"] or error["expected"]) for error in page.context["errors"]} == {
        ("repeated", "Ivo"),
        ("missed", "Pia Vesk"),
        ("inexact", "Dunholt"),
        ("unjudged", "Bram Osk"),
        ("unjudged", "IVO VESK"),
    }
    assert admin.url("item", ids["Pia Vesk"]) in page.text
    assert [row["given"] for row in read_table(admin, "errors", run="kestrel_1", kind="wrong")] == ["Zed"]
    found = call(admin, "api-scores-errors", run="osprey_1", q="ivo", kind="unjudged").json()["results"]
    assert [row["given"] for row in found] == ["IVO VESK"]
    assert call(admin, "api-scores-errors", run="nobody").status_code == 404


def test_a_report_names_no_other_team_and_loads_nothing(evaluation, admin):
    revise_run(evaluation.runs.get(name="kestrel_1"), team="<b>k/1", withdrawn=False)
    report = read_scored(admin, "scores-report", team="<b>k/1").text
    assert all(words in report for words in ["kestrel_1", "Zed", "F1 by mean confidence", "&lt;b&gt;k/1"])
    assert not any(words in report for words in ["osprey", "href=", "src=", "url(", "<b>k/1"])
    assert call(admin, "api-scores-report", team="nobody").status_code == 404


def test_linking_runs_are_scored_on_decided_mentions_and_follow_new_decisions(empty, admin, assessor):
    marsh.upload(admin, marsh.FILES)
    assert "No mention is decided" in read_scored(admin).text
    marsh.upload(admin, {"links.tab": marsh.GOLD, "runs/wren": "EL1\tE1\nEL2\tE3\nEL3\tNIL\nEL4\tE3\nEL5\tE1\n"})
    assert read_runs(admin)["wren"]["accuracy"] == pytest.approx(2 / 3)
    assert all("2 of 5 mentions are undecided" in admin.read(page).text for page in PAGES)
    assert [(e["query"], e["kind"]) for e in admin.read("scores-errors", run="wren").context["errors"]] == [
        ("EL2", "wrong")
    ]
    marsh.correct(assessor, "EL4", "E3")
    assert read_runs(admin)["wren"]["accuracy"] == 0.75
    assert [row["f1"] for row in read_table(admin, "parts", run="wren", measure="micro_accuracy", part="all")] == [
        "0.75"
    ]
    assert "B-cubed+" in admin.read("scores-report", team="wren").text
    assert call(admin, "api-scores-comparison", first="wren", second="The linker").status_code == 200


def test_pages_make_as_many_queries_however_many_runs_there_are(evaluation, admin):
    def count_queries():
        read_scored(admin)
        with CaptureQueriesContext(connection) as queries:
            for page in PAGES:
                admin.read(page)
        return len(queries)

    few = count_queries()
    admin.upload({f"runs/{n}": quill.write_run(f"wren_{n}", ("children", "Oda Vesk")) for n in range(3)})
    assert count_queries() == few
