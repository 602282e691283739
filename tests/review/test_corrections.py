from uuid import uuid4

import pytest


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({"link": "E1"}, ("E1", "PER")),
        ({"link": "E3"}, ("E3", "GPE")),
        ({"link": "NIL"}, ("NIL", "PER")),
        ({"link": "NIL0007", "type": "ORG"}, ("NIL", "ORG")),
    ],
)
def test_a_link_takes_the_type_given_else_the_entrys_else_the_proposals(assessor, mentions, read_links, given, stored):
    body = {"item": mentions["first"], "request_id": str(uuid4()), **given}
    assert [assessor.call("api-judgments", body).status_code for _ in range(2)] == [201, 200]
    assert read_links() == {"first": stored}


def test_an_unknown_entry_type_or_item_is_refused(empty, assessor, mentions):
    assert "no entry “E9”" in assessor.attempt("link", item=mentions["first"], link="E9")
    assert "not a type" in assessor.attempt("link", item=mentions["first"], link="E1", entity_type="DOG")
    assert "no item" in assessor.attempt("link", item=10**9, link="E1")
    assert "out of date" in assessor.attempt("judge", item=mentions["first"], verdict="correct")
    assert not empty.actions.exists()


def test_a_script_reviews_to_the_end(assessor, mentions, read_links):
    for key in mentions.keys() - {"first", "lost"}:
        assessor.act("link", item=mentions[key], link="E1")
    item = assessor.call("api-next").json()
    assert item["proposal"] == {"link": "E1", "type": "PER", "name": "Maren Quill", "confidence": None}
    assert [(choice["id"], choice["chance"]) for choice in item["choices"]] == [("E1", None), ("E2", None)]
    assessor.call("api-judgments", {"item": item["id"], "link": "E2", "request_id": str(uuid4())})

    item = assessor.call("api-next").json()
    assert (item["query"], item["proposal"], item["choices"]) == ("lost", None, [])
    reply = assessor.call("api-judgments", {"item": item["id"], "link": "NIL", "request_id": str(uuid4())})
    assert reply.json() == {"items": [{"id": item["id"], "link": "NIL", "type": "UKN"}]}
    assert assessor.call("api-next").status_code == 204
    assert read_links()["first"] == ("E2", "ORG")


def test_mentions_are_leased_skipped_and_recalled_like_responses(assessor, colleague, mentions):
    assert sorted(assessor.deal() + colleague.deal()) == sorted(mentions.values())
    assessor.act("skip", item=mentions["first"])
    assert mentions["first"] not in assessor.deal()
    assessor.act("recall")
    assert mentions["first"] in assessor.deal()


def test_like_mentions_share_a_name_or_a_reformulated_name(assessor, mentions):
    offer = assessor.read("review-alike", mentions["first"]).context
    assert set(offer["here"]) == {mentions["shouted"], mentions["full"]}
    assert (set(offer["everywhere"]) - set(offer["here"]), offer["documents"]) == ({mentions["elsewhere"]}, 2)
    assert not assessor.read("review-alike", mentions["town"]).text.strip()


def test_one_undo_takes_back_all_the_like_mentions_and_no_more(assessor, mentions, read_links):
    assessor.act("link", item=mentions["first"], link="E2")
    together = assessor.act("like", item=mentions["first"], items=list(mentions.values()), link="E2")
    assert read_links() == dict.fromkeys(["first", "shouted", "full", "elsewhere"], ("E2", "ORG"))
    assessor.act("undo", target=together)
    assert read_links() == {"first": ("E2", "ORG")}


def test_what_a_colleague_took_since_the_offer_is_left_alone(admin, colleague, mentions, read_links):
    offered = admin.read("review-alike", mentions["first"]).context["everywhere"]
    colleague.act("link", item=mentions["full"], link="E1")
    colleague.sync(hold=mentions["shouted"])
    admin.act("like", item=mentions["first"], items=offered, link="E2")
    assert read_links() == {"full": ("E1", "PER"), "elsewhere": ("E2", "ORG")}
    assert "with a colleague" in admin.attempt("like", item=mentions["first"], items=offered, link="NIL")
