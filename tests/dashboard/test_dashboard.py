from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kbpassess.audits.models import Outlook
from kbpassess.dashboard.activity import measure_throughput
from kbpassess.dashboard.work_left import convert_to_effort, count_until_stop
from kbpassess.quality.cases import count_open
from tests import quill
from tests.cast import finish_jobs
from tests.links import marsh
from validation.audit.advice import Advice, Standing


def open_dashboard(admin):
    admin.read("dashboard")
    finish_jobs(admin.evaluation)
    return admin.read("dashboard")


def test_an_empty_evaluation_asks_for_files(empty, admin):
    assert "<progress" in admin.read("dashboard").text
    assert "Nothing to judge yet" in open_dashboard(admin).text


def test_the_figures_follow_the_verdicts(evaluation, admin, assessor, colleague, ids):
    assert open_dashboard(admin).context["dashboard"].to_finish == (quill.RESPONSES, None)
    assessor.judge(ids["52"])
    assessor.judge(ids["Zed"])
    colleague.judge(ids["Zed"], "wrong")
    page = open_dashboard(admin).context
    figures = page["dashboard"].figures
    assert (figures.done, figures.total, sum(figures.throughput.verdicts)) == (2, 9, 3)
    assert figures.open_cases == count_open(evaluation) > 0
    assert [(person.name, person.judged) for person in figures.assessors] == [("asa", 2), ("col", 1)]
    assert page["coverage"]["slot"][-2:] == [("per:children", 1, 5), ("per:age", 1, 1)]
    assert list(admin.read("coverage", by="query").context["page"]) == [("Maren Quill (Q1)", 2, 9)]


def test_links_count_corrections_in_the_order_of_review(empty, admin, assessor):
    marsh.upload(admin, marsh.FILES)
    marsh.correct(assessor, "EL1", marsh.find(empty, "EL1").suggestion.link)
    marsh.correct(assessor, "EL2", "E3")
    page = open_dashboard(admin).context
    assert page["dashboard"].figures.corrections == [[0, 0], [1, 0], [2, 1]]
    assert page["coverage"]["document"] == [("D2", 0, 3), ("D1", 2, 2)]


def test_a_current_survey_is_not_taken_again_and_polling_waits(evaluation, admin, ids):
    assert not open_dashboard(admin).context["job"].is_unfinished
    admin.judge(ids["52"])
    assert not admin.client.get(admin.url("dashboard"), headers={"HX-Request": "true"}).context["job"].is_unfinished
    assert admin.read("dashboard").context["job"].is_unfinished


def test_the_page_makes_as_many_queries_however_much_is_judged(evaluation, admin, assessor, ids):
    counts = []
    for items in ([ids["52"]], ids.values()):
        for item in items:
            assessor.judge(item)
        admin.post("change-audit", do="update")
        open_dashboard(admin)
        with CaptureQueriesContext(connection) as queries:
            admin.read("dashboard")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_page_gives_the_work_left_by_the_audit(evaluation, admin, assessor, ids):
    assessor.judge(ids["52"])
    assessor.judge(ids["Zed"])
    admin.post("change-audit", do="update")
    finish_jobs(evaluation)
    run = ["kestrel_1", *[[0.4, 0.5, 0.6]] * 3]
    Outlook.objects.update(curve=[[0, 0], [2, 2]], estimates={"unfound": [1, 3, 5], "runs": [run]})
    page = open_dashboard(admin)
    assert page.context["dashboard"].to_stop.verdicts == 3
    assert "you could stop after no less than 3" in page.text


def test_throughput_keeps_idle_periods_and_picks_its_unit():
    start = datetime(2020, 1, 1, tzinfo=UTC)
    throughput = measure_throughput([start + timedelta(minutes=minutes) for minutes in (0, 59, 180)])
    assert (throughput.unit, throughput.verdicts) == ("hour", [2, 0, 0, 1])


@pytest.mark.parametrize(
    ("advice", "unfound", "found_before", "needed"),
    [
        (Advice.STOP, 1, 70, 0),
        (Advice.KEEP_GOING, 20, 70, 100),
        (Advice.KEEP_GOING, 900, 70, 500),
        (Advice.KEEP_GOING, 20, 80, None),
    ],
)
def test_the_audit_and_the_present_rate_give_the_work_until_a_stop(advice, unfound, found_before, needed):
    curve = [[0, 0], [400, found_before], [500, 80]]
    assert count_until_stop(advice, Standing(1000, 500, 80, has_slowed=False), unfound, curve) == needed


def test_verdicts_become_hours():
    assert convert_to_effort(360, pace=20).hours == 2
