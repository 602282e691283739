from uuid import uuid4

import pytest

from kbpassess.assessment.descriptions import describe_item
from kbpassess.reports.key import stream_key
from kbpassess.team import checks
from kbpassess.work.decisions import draw_lot
from kbpassess.work.models import Task
from kbpassess.work.opinions import load_check_answers, load_opinions
from tests import quill
from tests.cast import Person, read_key


def work_through(person, verdict):
    """Answer all that the API deals; return the items and the replies."""
    seen = {}
    while (reply := person.call("api-next")).status_code == 200:
        item = reply.json()["id"]
        assert item not in seen
        answer = {"link" if person.evaluation.is_linking else "verdict": verdict}
        seen[item] = person.call("api-judgments", {"item": item, "request_id": str(uuid4()), **answer}).json()["items"][
            0
        ]
    return seen


def list_disputed():
    return set(Task.objects.filter(outcome__has_key="disputed").values_list("pk", flat=True))


def read_card(person, item):
    (card,) = [card for card in person.sync(cards=[])["cards"] if card["id"] == item]
    return card["html"]


def test_the_share_drawn_by_lot_goes_once_to_one_other_person(evaluation, admin, assessor, colleague):
    admin.post("checks", double_share=50)
    first = work_through(assessor, "wrong")
    assert len(first) == quill.RESPONSES
    chosen = {item for item in first if draw_lot(evaluation.seed, item) < 50}
    assert set(work_through(colleague, "wrong")) == chosen
    assert work_through(admin, "wrong") == {}
    assert list_disputed() == set()


def test_lots_are_even_and_follow_the_seed():
    assert sum(draw_lot(1, task) < 20 for task in range(5000)) == pytest.approx(1000, abs=90)
    assert [draw_lot(1, task) for task in range(9)] != [draw_lot(2, task) for task in range(9)]


@pytest.mark.parametrize("order", [1, -1])
def test_an_admin_in_the_queue_gives_an_opinion_and_may_rule_later(evaluation, admin, assessor, ids, order):
    admin.post("checks", double_share=100)
    first, second = [assessor, admin][::order]
    items = set(work_through(first, "correct"))
    assert set(work_through(second, "wrong")) == list_disputed() == items
    assert Task.objects.get(pk=ids["Zed"]).verdict == "correct"
    admin.judge(ids["Zed"], "inexact")
    assert list_disputed() == items - {ids["Zed"]}
    assert [opinion.is_blind for opinion in load_opinions(evaluation)] == [True] * 2 * len(items)


def test_a_second_opinion_is_blind_on_every_page(evaluation, admin, assessor, colleague, ids, kit):
    admin.post("checks", double_share=100)
    item = ids["Zed"]
    fresh = colleague.read("item", item).context["card"]
    assessor.judge(item, "correct")
    assessor.act("flag", item=item, note="surely correct")
    card = colleague.read("item", item).context["card"]
    assert (card.response.outcome, card.classes, card.may_judge) == (fresh.response.outcome, [], True)
    page = colleague.read("kit", kit).context
    assert (page["classes"], {card.response.verdict for card in page["cards"]}) == ([], {""})
    assert b"Zed" not in colleague.read("board", kit).content
    reply = colleague.call("api-judgments", {"item": item, "verdict": "wrong", "request_id": str(uuid4())})
    assert reply.json()["items"] == [{"id": item, "verdict": "wrong", "class": None}]
    assert b"Someone else" not in colleague.read("history").content
    assert list_disputed() == {item}


def test_a_sibling_does_not_give_away_an_item_that_is_still_to_be_judged_blind(admin, assessor, colleague, ids):
    admin.post("checks", double_share=100)
    assessor.judge(ids["Pia Vesk"], "correct")
    sibling = ids["Ivo Vesk"]
    assert [eclass.fillers for eclass in assessor.read("item", sibling).context["card"].classes] == [["Pia Vesk"]]
    assert colleague.read("item", sibling).context["card"].classes == []
    colleague.member.evaluation.refresh_from_db()
    assert describe_item(colleague.member, sibling)["classes"] == []


def test_a_disputed_verdict_does_not_make_its_classmates_already_known(evaluation, assessor, colleague, ids):
    assessor.judge(ids["Ivo Vesk"], "redundant")
    assessor.judge(ids["IVO VESK"], "correct")
    assert [row.verdict for row in stream_key(evaluation)] == ["redundant"] * 2
    colleague.judge(ids["Ivo Vesk"], "wrong")
    assert [row.verdict for row in stream_key(evaluation)] == ["correct"]


def test_a_second_opinion_is_held_by_one_person_and_again_after_an_undo(evaluation, admin, assessor, colleague):
    admin.post("checks", double_share=100)
    work_through(assessor, "wrong")
    hand = colleague.deal()
    action = colleague.judge(hand[0])
    colleague.act("undo", target=action)
    assert hand[0] not in admin.deal()
    assert colleague.deal(*hand) == hand
    assert list_disputed() == set()


@pytest.fixture
def check(evaluation, admin, ids, monkeypatch):
    monkeypatch.setattr("kbpassess.work.mixing.is_check_due", lambda member, dice: member.evaluation.check_rate)
    admin.upload({"key.tsv": quill.write_key(("Pia Vesk", "C", 1))})
    admin.post("add-checks", items=ids["Pia Vesk"])
    admin.post("checks", check_rate=50)
    return ids["Pia Vesk"]


def test_a_check_is_held_by_several_and_never_touches_the_key(evaluation, check, assessor, colleague):
    key = read_key(evaluation)
    html = read_card(assessor, check)
    assert "None yet for this entity" in html
    assert "chip correct" not in html
    assert check in colleague.deal()
    action = assessor.judge(check, "wrong")
    colleague.judge(check, "correct", eclass="new")
    assert (read_key(evaluation), load_opinions(evaluation)) == (key, [])
    answers = [(answer.label, answer.truth) for answer in load_check_answers(evaluation)]
    assert answers == [("wrong", "correct"), ("correct", "correct")]
    history = assessor.read("history").content
    assert b"Pia Vesk" in history
    assert b"Someone else" not in history
    assert check not in assessor.deal()
    assessor.act("undo", target=action)
    assert assessor.deal(check)[0] == check
    assert len(load_check_answers(evaluation)) == 1


def count_for(person):
    """Return the correct and the judged in the tally and the kits, and how many kits await the second pass."""
    overview, rows = person.read("overview").context, [row for row, *_ in person.read("kits").context["rows"]]
    counts = overview["tally"].right, overview["tally"].judged
    assert counts == (sum(row.right for row in rows), sum(row.judged for row in rows))
    assert person.read("api-tally").json()["right"] == counts[0]
    assert sum(kit["total"] - kit["unjudged"] for kit in person.read("api-kits").json()["results"]) == counts[1]
    assert overview["awaiting"] == person.read("api-kits", state="awaiting").json()["count"]
    return *counts, overview["awaiting"]


def test_counts_leave_out_blind_verdicts_and_then_show_ones_own_answer(admin, assessor, colleague, ids):
    admin.post("checks", double_share=100)
    assessor.judge(ids["Pia Vesk"])
    assessor.judge(ids["Ivo Vesk"])
    assert (count_for(assessor), count_for(admin), count_for(colleague)) == ((2, 2, 1), (2, 2, 1), (0, 0, 0))
    colleague.judge(ids["Pia Vesk"], "wrong")
    assert count_for(colleague) == (0, 1, 0)


def test_a_kit_is_open_for_whoever_has_yet_to_judge_it_blind(admin, assessor, colleague):
    admin.post("checks", double_share=100)
    work_through(assessor, "wrong")
    assert assessor.read("api-kits", state="open").json()["count"] == 0
    assert colleague.read("api-kits", state="open").json() == colleague.read("api-kits").json()


def test_a_check_is_hidden_before_it_is_dealt(evaluation, admin, assessor, colleague, ids, kit):
    admin.judge(ids["Pia Vesk"])
    admin.post("add-checks", items=ids["Pia Vesk"])
    page = assessor.read("kit", kit).context
    assert (page["classes"], {card.response.verdict for card in page["cards"]}) == ([], {""})
    assert (count_for(assessor), count_for(admin)) == ((0, 0, 0), (1, 1, 0))
    assessor.judge(ids["Pia Vesk"], "wrong")
    assert [(answer.label, answer.truth) for answer in load_check_answers(evaluation)] == [("wrong", "correct")]
    admin.post("remove-check", ids["Pia Vesk"])
    assert count_for(colleague) == (1, 1, 0)


def test_a_check_is_not_hidden_from_someone_who_judged_it(admin, assessor, ids):
    assessor.judge(ids["Zed"], "wrong")
    admin.judge(ids["Zed"])
    admin.post("add-checks", items=ids["Zed"])
    assert count_for(assessor) == (1, 1, 0)


def test_confirming_without_a_hidden_item_leaves_the_kit_to_someone_who_sees_it(check, admin, assessor, ids, kit):
    def confirm(person):
        person.act("confirm", kit=kit, signature=person.read("api-kit", kit).json()["signature"])
        return count_for(assessor)[2], count_for(admin)[2]

    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Zed"])
    assert [confirm(person) for person in (assessor, admin, assessor)] == [(0, 1), (0, 0), (0, 0)]


def test_the_api_deals_a_check_once_and_echoes_the_answer(check, assessor):
    assert work_through(assessor, "wrong")[check]["verdict"] == "wrong"
    assert Task.objects.get(pk=check).verdict == "correct"


def test_only_known_verdicts_become_checks_and_a_picked_set_is_balanced(evaluation, admin, assessor, ids):
    assessor.judge(ids["52"])
    assert b"cannot be a check" in admin.post("add-checks", items=ids["52"]).content
    for filler, verdict in {"Zed": "correct", "Ivo": "wrong", "poet": "wrong", "Dunholt": "wrong"}.items():
        admin.judge(ids[filler], verdict)
    admin.post("add-checks", count=2)
    assert sorted(row.verdict for row in checks.list_checks(evaluation)) == ["correct", "wrong"]


def test_mentions_are_judged_twice_and_checked_alike(empty, mentions, admin, assessor, colleague, monkeypatch):
    monkeypatch.setattr("kbpassess.work.mixing.is_check_due", lambda member, dice: True)
    admin.act("link", item=mentions["town"], link="E3")
    admin.post("add-checks", count=1)
    admin.post("checks", double_share=100, check_rate=10)
    assert "Decided:" not in read_card(assessor, mentions["town"])
    assert set(work_through(assessor, "E1")) == set(mentions.values())
    assert {reply["link"] for reply in work_through(colleague, "NIL").values()} == {"NIL"}
    assert list_disputed() == set(mentions.values()) - {mentions["town"]}
    assert {answer.truth for answer in load_check_answers(empty)} == {"E3"}
    assert b"Someone else" not in colleague.read("link-history").content


def test_practice_gives_feedback_avoids_checks_and_leaves_the_key_alone(evaluation, check, admin, ids):
    admin.judge(ids["Zed"], "wrong")
    key, newcomer = read_key(evaluation), Person("new", evaluation, "assessor")
    newcomer.read("practice")
    reply = newcomer.sync(cards=[], practice=True)
    assert reply["held"] == [ids["Zed"]]
    assert "chip wrong" not in reply["cards"][0]["html"]
    assert "not one to practise on" in newcomer.attempt("practise", item=check, label="correct")
    assert "not a verdict" in newcomer.attempt("practise", item=ids["Zed"], label="maybe")
    answer = {"item": ids["Zed"], "label": "correct", "request_id": str(uuid4())}
    feedback = newcomer.call("api-practice", answer).json()
    assert (feedback["expected"], feedback["is_right"], feedback["answered"]) == ("Wrong", False, 1)
    assert "The key differs" in newcomer.sync(cards=[], practice=True)["feedback"]
    assert read_key(evaluation) == key


def test_a_check_that_an_assessor_has_overruled_tests_nobody(evaluation, check, admin, assessor, colleague):
    assert check in assessor.deal()
    assessor.judge(check, "correct")
    admin.post("remove-check", check)
    colleague.act("undo", target=colleague.judge(check))  # Having met it, they are not blind to it.
    admin.post("add-checks", items=check)
    colleague.judge(check, "wrong")
    assert load_check_answers(evaluation) == []
    assert check not in Person("new", evaluation, "assessor").deal()
