from uuid import uuid4

import pytest

from tests import quill
from tests.cast import read_key


def judgment(item, verdict="correct", **fields):
    return {"item": item, "verdict": verdict, "request_id": str(uuid4()), **fields}


def test_a_script_judges_the_pool_to_its_end(evaluation, assessor):
    for _ in range(quill.RESPONSES):
        item = assessor.call("api-next").json()
        assert (item["query"], item["slot"][:4]) == ("Q1", "per:")
        assert assessor.call("api-next").json()["id"] == item["id"]
        assert assessor.call("api-judgments", judgment(item["id"])).status_code == 201
        assert read_key(evaluation)[item["filler"]][0] == "correct"
    assert assessor.call("api-next").status_code == 204


def test_a_repeat_changes_nothing_even_after_a_later_verdict(evaluation, assessor, ids):
    first = judgment(ids["Ivo"], **{"class": "new"})
    assert [assessor.call("api-judgments", first).status_code for _ in range(2)] == [201, 200]
    assessor.judge(ids["Ivo"], "wrong")
    assert assessor.call("api-judgments", first).status_code == 200
    assert read_key(evaluation) == {"Ivo": ("wrong", 0)}


def test_a_request_id_cannot_be_used_for_something_else(assessor, colleague, ids):
    first = judgment(ids["Ivo"])
    assessor.call("api-judgments", first)
    assert assessor.call("api-judgments", first | {"verdict": "wrong"}).status_code == 409
    assert colleague.call("api-judgments", first).status_code == 409


@pytest.mark.parametrize(
    ("verdict", "given", "number"),
    [
        ("correct", 7, 7),
        ("correct", "7", 7),
        ("correct", 0, 1),
        ("redundant", None, 1),
        ("wrong", 7, 0),
        ("inexact", 0, 0),
    ],
)
def test_a_script_may_pass_on_the_class_of_a_key(evaluation, assessor, ids, verdict, given, number):
    assessor.call("api-judgments", judgment(ids["Ivo"], verdict, **{"class": given}))
    assert read_key(evaluation) == {"Ivo": (verdict, number)}


def test_bad_requests_are_explained_and_leave_nothing(evaluation, assessor, ids):
    sound = judgment(ids["Ivo"])
    for fault in [{"verdict": "maybe"}, {"request_id": "7"}, {"item": 10**9}, {"class": 950_000}, {"items": [1]}]:
        reply = assessor.call("api-judgments", sound | fault)
        assert (reply.status_code, list(reply.json())) == (400, ["detail"])
    assert not evaluation.actions.exists()


def test_a_wrong_token_is_refused(client, assessor):
    assert client.post(assessor.url("api-next"), headers={"Authorization": "Token guess"}).status_code == 401
