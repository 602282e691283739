from kbpassess.team import returns, sharing
from kbpassess.work.opinions import load_opinions
from tests import quill
from tests.cast import read_key


def test_people_get_their_own_documents_and_then_what_the_policy_allows(mentions, admin, assessor, colleague):
    admin.post("assign", units=["D2"], person="asa")
    admin.post("assign", units=["D1"], person="col")
    assert assessor.deal() == [mentions["elsewhere"], mentions["lost"]]
    admin.post("set-sharing", sharing="own-only")
    for hold in sharing.list_holds(admin.evaluation):
        admin.post("release-lease", hold.item)
    assert assessor.deal() == [mentions["elsewhere"]]
    assert "Your share is done" in admin.sync(cards=[])["empty"]
    admin.post("set-sharing", sharing="queue")
    assert admin.deal()[0] == mentions["first"]


def test_dealing_out_evens_the_waiting_items(empty, mentions, admin, assessor, colleague):
    admin.post("deal-out", people=["asa", "col"])
    assert {unit.id: unit.person for unit in sharing.list_units(empty)} == {"D1": "asa", "D2": "col", "D9": "col"}
    assert b"at least one person" in admin.post("deal-out").content
    assert b"not a member" in admin.post("assign", units=["D1"], person="oto").content
    assert b"has no document" in admin.post("assign", units=["D7"], person="asa").content


def test_later_uploads_follow_the_assignment_and_removal_frees_it(evaluation, admin, assessor, colleague):
    admin.post("assign", units=["Q1"], person="asa")
    admin.upload({"runs/c": quill.write_run("merlin_1", *quill.children("Oda Vesk"))})
    assert colleague.deal() == []
    assert evaluation.tasks.filter(assignee=assessor.user.pk).count() == quill.RESPONSES + 1
    assessor.deal()
    admin.post("remove-person", assessor.member.pk)
    assert sharing.list_holds(evaluation) == []
    assert len(colleague.deal()) == 3


def test_an_admin_sees_who_holds_an_item_or_a_kit(evaluation, admin, assessor, colleague, ids, kit):
    assessor.sync(hold=kit)
    colleague.sync(hold=ids["52"])
    holds = admin.read("assignments").context["holds"]
    assert [(hold.person, hold.name) for hold in holds] == [("asa", "Q1"), ("col", "52")]


def test_a_removed_persons_work_can_be_sent_back_and_restored(evaluation, admin, assessor, colleague, ids):
    assessor.judge(ids["Zed"], "correct")
    assessor.judge(ids["52"], "wrong")
    colleague.judge(ids["52"], "correct")
    key = read_key(evaluation)
    admin.post("remove-person", assessor.member.pk)
    assert read_key(evaluation) == key
    admin.post("send-work-back", person="asa", note="Read the text")
    assert read_key(evaluation).keys() == {"52"}
    assert read_key(evaluation)["52"][0] == "correct"
    assert [opinion.user for opinion in load_opinions(evaluation)] == [colleague.user.pk]
    assert b"Read the text" in colleague.read("item", ids["Zed"]).content
    assert b"no verdicts here" in admin.post("send-work-back", person="asa").content
    (sent,) = returns.list_returns(evaluation)
    admin.post("restore-work", sent.id)
    assert read_key(evaluation) == key
    assert b"restored already" in admin.post("restore-work", sent.id).content
