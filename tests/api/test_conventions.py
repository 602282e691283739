from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from kbpassess.accounts.credentials import issue_token
from kbpassess.desk.kinds import KINDS
from kbpassess.desk.requests import REQUESTS


def test_a_list_is_paged_and_its_links_keep_the_filters(send, admin, assessor, colleague):
    first = send(admin, "GET people/?page_size=2")
    assert (first["count"], first["previous"], len(first["results"])) == (3, None, 2)
    last = send(admin, "GET " + first["next"].partition("/api/v1")[2])
    assert ([person["username"] for person in last["results"]], last["next"]) == (["col"], None)
    assert send(admin, "GET people/?page=2", status=404) == {"detail": "The last page is 1."}


def test_an_unknown_filter_is_refused_and_the_known_ones_are_named(send, admin):
    detail = send(admin, "GET jobs/?knd=rank", status=400)["detail"]
    assert detail == "There is no filter 'knd'. This call takes kind, unfinished, page, page_size."


@pytest.mark.parametrize(
    ("line", "body", "status"),
    [
        ("GET nowhere/", None, 404),
        ("GET jobs/999/", None, 404),
        ("GET jobs/?page=x", None, 400),
        ("GET pool/?q=%00", None, 400),
        ("DELETE jobs/", None, 405),
        ("POST invitations/", "{", 400),
        ("POST invitations/", "[]", 400),
        ("POST invitations/", "null", 400),
        pytest.param("POST invitations/", "[" * 100_000, 400, id="nested"),
        ("POST actions/", {"type": "dance"}, 400),
        ("POST uploads/", {}, 415),
    ],
)
def test_every_error_is_one_sentence(send, admin, line, body, status):
    ((name, detail),) = send(admin, line, body, status=status).items()
    assert (name, type(detail)) == ("detail", str)


def test_a_form_with_too_many_fields_gets_the_same_kind_of_error(client, assessor):
    headers = {"Authorization": f"Token {issue_token(assessor.user)}"}
    reply = client.post(
        assessor.url("api-judgments"), "a=1&" * 2000, "application/x-www-form-urlencoded", headers=headers
    )
    assert (reply.status_code, reply.json()) == (400, {"detail": "The request has too many fields."})


def test_the_schema_is_valid_and_has_no_warning(db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())


def test_the_schema_lists_filters_and_every_action(admin):
    schema = admin.client.get(reverse("api-schema")).json()
    listing = schema["paths"]["/api/v1/evaluations/{name}/pool/"]["get"]
    assert {p["name"] for p in listing["parameters"]} == {"name", "q", "state", "slot", "run", "page", "page_size"}
    shapes = schema["components"]["schemas"]
    actions = [shapes[choice["$ref"].rpartition("/")[2]] for choice in shapes["ActionRequest"]["oneOf"]]
    types = {action["properties"]["type"]["enum"][0] for action in actions}
    assert types >= {*REQUESTS, *(name for kind in KINDS for name in kind.requests)}
