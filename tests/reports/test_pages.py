import pytest
from django.utils.html import escape

from kbpassess.ranking.models import Proposal
from kbpassess.reports import answers
from tests.leaderboard.reading import read_runs


@pytest.mark.parametrize(
    ("filters", "fillers"),
    [({"q": " IVO"}, ["Ivo Vesk", "Ivo"]), ({"slot": "per:age", "q": "maren"}, ["52"]), ({"state": "wrong"}, ["Zed"])],
)
def test_the_pool_is_searched_and_filtered(admin, ids, filters, fillers):
    admin.judge(ids["Zed"], "wrong")
    assert [answer.best.filler.title() for answer in admin.read("pool", **filters).context["answers"]] == fillers


def test_the_pool_merges_citations_and_leads_with_the_most_agreed(evaluation, admin):
    first, *rest = admin.read("pool").context["answers"]
    assert (first.best.folded, len(first.citations), first.teams) == ("ivo vesk", 2, {"kestrel", "osprey"})
    assert first.confidence > max(answer.confidence for answer in rest)
    assert len(admin.read("pool", run=evaluation.runs.get(name="osprey_1").pk).context["answers"]) == 4


@pytest.mark.parametrize("top", [3, 6, 1000])
def test_answers_come_in_one_order_whether_or_not_the_top_responses_suffice(evaluation, monkeypatch, top):
    Proposal.objects.filter(pk=Proposal.objects.earliest("confidence").pk).delete()
    rows = answers.select_answers(evaluation, {})
    monkeypatch.setattr(answers, "TOP_RESPONSES", 0)
    grouped = rows[0 : rows.count()]
    monkeypatch.setattr(answers, "TOP_RESPONSES", top)
    assert len(grouped) > 6
    assert [row for start in range(len(grouped)) for row in rows[start : start + 1]] == grouped


def test_export_and_scores_say_how_much_is_unjudged(admin, ids):
    admin.judge(ids["Pia Vesk"])
    assert "8 unjudged responses are left out" in admin.read("export").text
    assert len(admin.download().splitlines()) == 1
    scores = [(name, run["right"], run["unjudged"]) for name, run in read_runs(admin).items()]
    assert scores == [("kestrel_1", 1, 4), ("osprey_1", 0, 5)]


def test_a_large_key_is_offered_at_once_and_summarised_afterwards(admin, ids, monkeypatch):
    monkeypatch.setattr("kbpassess.reports.views.MOST_CHECKED_AT_ONCE", 0)
    admin.judge(ids["Pia Vesk"])
    page = admin.read("export").text
    assert ("Download the key" in page, "?summary" in page, "left out" in page) == (True, True, False)
    assert "8 unjudged responses are left out" in admin.read("export", summary="").text


def test_only_admins_are_told_why_an_answer_ranks_where_it_does(evaluation, admin, assessor, ids, kit):
    reason = escape(Proposal.objects.get(pk=ids["Ivo Vesk"]).reason)
    page = admin.read("pool").text
    assert reason
    assert reason in page
    assert escape(evaluation.rankings.get().method) in page
    admin.post("settings", show_confidence="on")
    seen = [assessor.read("item", ids["Ivo Vesk"]).text, assessor.read("kit", kit).text]
    assert reason not in "".join([*seen, *(card["html"] for card in assessor.sync(cards=[])["cards"])])
