"""Every route, tried by everyone who should not have it."""

import json
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from kbpassess.clusters.storing import add_pairs
from kbpassess.evaluations.people import invite
from kbpassess.pool.models import Response
from tests import quill
from tests.cast import Person, finish_jobs, read_key
from tests.links import marsh

# The routes under an evaluation, each with what its last argument names.
FOR_MEMBERS = {
    **dict.fromkeys(["overview", "judge", "history", "kits", "next-board", "guidelines"]),
    **dict.fromkeys(["item", "evidence", "document"], "item"),
    **dict.fromkeys(["kit", "board"], "kit"),
    "guidelines-version": "version",
}
FOR_ADMINS = {
    **dict.fromkeys(["settings", "people", "edit-guidelines", "files", "upload-files", "jobs"]),
    **dict.fromkeys(["pool", "scores", "export"]),
    **dict.fromkeys(["model", "choose-order", "train", "restore-weights"]),
    **dict.fromkeys(["progress", "change-audit", "replay", "validation"]),
    **dict.fromkeys(["change-role", "reset-password", "remove-person"], "member"),
    **dict.fromkeys(["cancel-job", "retry-job"], "job"),
    "revoke-invitation": "invitation",
    "upload": "upload",
    "edit-run": "run",
    "download": "file",
    "experiment-file": "result",
}
CALLS = dict.fromkeys(["sync", "api-next", "api-judgments"])
ROUTES = FOR_MEMBERS | FOR_ADMINS | CALLS

# The routes of a linking evaluation alone, and those of the tables above that it shares.
FOR_REVIEWERS = {
    **dict.fromkeys(["review", "link-history", "search-base"]),
    **dict.fromkeys(["review-item", "review-document", "review-alike"], "mention"),
    **dict.fromkeys(["names", "next-name", "search-clusters", "pairs"]),
    "name-board": "name",
    "pair-documents": "pair",
}
FOR_LINK_ADMINS = dict.fromkeys(["links", "linker", "choose-method", "train-linker", "diagnose-linker"])
LINKING = FOR_REVIEWERS | FOR_LINK_ADMINS
SLOT_FILLING = """judge history kits next-board item evidence document kit board pool model choose-order train
restore-weights progress change-audit replay validation experiment-file""".split()  # noqa: SIM905
SHARED = {route: kind for route, kind in (FOR_MEMBERS | FOR_ADMINS).items() if route not in SLOT_FILLING}
BORROWING = dict.fromkeys(["choose-base", "choose-all-nil"])

FOR_USERS = {"home", "add-evaluation", "change-password", "logout"}
FOR_ANYONE = {"login", "set-password", "invitation", "health"}

HUGE = 10**30


@pytest.fixture
def objects(evaluation, ids, kit, admin, colleague):
    invite(evaluation=evaluation)
    admin.post("validation", strategy="live")
    finish_jobs(evaluation)
    related = {"job": "jobs", "invitation": "invitations", "upload": "uploads", "run": "runs"}
    return {
        **{name: getattr(evaluation, rows).earliest("pk").pk for name, rows in related.items()},
        "item": ids["Ivo Vesk"],
        "kit": kit,
        "version": 1,
        "member": colleague.member.pk,
        "file": "key.tsv",
        "result": "verdicts.tsv",
    }


@pytest.fixture
def link_objects(empty, admin, colleague):
    marsh.upload(admin, marsh.FILES | {"links.tab": marsh.GOLD, "runs/kestrel_1": "EL4\tE2\n"})
    invite(evaluation=empty)
    related = {"job": "jobs", "invitation": "invitations", "upload": "uploads", "run": "runs"}
    return {
        **{name: getattr(empty, rows).earliest("pk").pk for name, rows in related.items()},
        **dict.fromkeys(["mention", "item", "kit"], marsh.find(empty, "EL4").pk),
        "name": marsh.find(empty, "EL3").placing.name_id,
        "pair": add_pairs(empty, [(marsh.find(empty, "EL3").pk, marsh.find(empty, "EL5").pk)])[0],
        "version": 1,
        "member": colleague.member.pk,
        "file": "links.tab",
        "result": "verdicts.tsv",
    }


def try_routes(client, routes, objects, name="quill"):
    """Return the statuses that each route gives to a GET and a POST."""
    statuses = {}
    for route, kind in routes.items():
        url = reverse(route, args=[name, objects[kind]] if kind else [name])
        body = {"user": client.session.get("_auth_user_id", 1), "actions": []}
        replies = (
            [client.post(url, body, "application/json")] if route in CALLS else [client.get(url), client.post(url)]
        )
        statuses[route] = {"log-in" if "/login/" in r.get("Location", "") else r.status_code for r in replies} - {405}
    return statuses


def test_the_tables_here_know_every_route():
    def list_names(patterns):
        for pattern in patterns:
            yield from list_names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]

    assert sorted(list_names(get_resolver().url_patterns)) == sorted(
        [*ROUTES, *LINKING, *BORROWING, *FOR_USERS, *FOR_ANYONE]
    )


def test_anonymous_visitors_are_asked_to_log_in(client, objects):
    assert try_routes(client, ROUTES, objects) == {route: {401 if route in CALLS else "log-in"} for route in ROUTES}
    assert all("/login/" in client.post(reverse(route)).url for route in FOR_USERS)


@pytest.mark.parametrize("who", ["outsider", "other_admin"])
def test_to_strangers_the_evaluation_does_not_exist(request, objects, who):
    client = request.getfixturevalue(who).client
    assert try_routes(client, ROUTES, objects) == {route: {404} for route in ROUTES}
    assert "quill" not in client.get("/").text


def test_assessors_have_the_judging_routes_and_no_others(assessor, objects):
    assert try_routes(assessor.client, FOR_ADMINS, objects) == {route: {403} for route in FOR_ADMINS}
    assert set().union(*try_routes(assessor.client, FOR_MEMBERS, objects).values()) == {200, 302}


def test_admins_have_every_page(admin, objects):
    assert set().union(*try_routes(admin.client, FOR_MEMBERS | FOR_ADMINS, objects).values()) == {200, 302}


def test_pages_open_before_anything_is_uploaded(admin):
    plain = {route: kind for route, kind in (FOR_MEMBERS | FOR_ADMINS).items() if kind in (None, "file")}
    assert set().union(*try_routes(admin.client, plain, {"file": "slots.txt"}).values()) == {200, 302}


def test_ids_of_another_evaluation_name_nothing(evaluation, admin, other_admin, objects):
    routes = {route: kind for route, kind in ROUTES.items() if kind not in (None, "version", "file")}
    statuses = try_routes(other_admin.client, routes, objects, "other")
    assert statuses == {route: {302 if route == "revoke-invitation" else 404} for route in routes}
    assert evaluation.invitations.exists()

    item, kit, judged = objects["item"], objects["kit"], admin.judge(objects["item"])
    fields = {"item": item, "kit": kit, "verdict": "wrong", "note": "?", "known": True, "eclass": 1, "target": judged}
    fields |= {"classes": [1, 2], "signature": "s", "slot": "per:age", "docid": "D1", "filler": "52"}
    for kind in ["judge", "skip", "flag", "add", "merge", "known", "confirm"]:
        assert "This evaluation has no" in other_admin.attempt(kind, **fields)
    assert "This evaluation has no" in other_admin.attempt("move", items=[item], eclass="new")
    assert "nothing of yours" in other_admin.attempt("undo", target=judged)
    assert "holding" not in other_admin.sync(hold=kit)
    assert other_admin.deal(item) == []
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1)}


def test_linking_routes_are_closed_to_strangers(client, outsider, other_admin, link_objects):
    routes = LINKING | SHARED | BORROWING
    assert try_routes(client, routes, link_objects) == {route: {"log-in"} for route in routes}
    for stranger in (outsider, other_admin):
        assert try_routes(stranger.client, routes, link_objects) == {route: {404} for route in routes}


def test_assessors_have_the_reviewing_routes_and_see_no_run_name(assessor, link_objects):
    closed = FOR_LINK_ADMINS | BORROWING | {route: kind for route, kind in SHARED.items() if route in FOR_ADMINS}
    assert try_routes(assessor.client, closed, link_objects) == {route: {403} for route in closed}
    allowed = {route: kind for route, kind in (LINKING | SHARED).items() if route not in closed}
    statuses = try_routes(assessor.client, allowed, link_objects)
    assert statuses == {route: {302 if route == "next-name" else 200} for route in allowed}
    assert "kestrel" not in gather(assessor, allowed, link_objects)


def test_admins_have_every_linking_page(admin, link_objects):
    assert set().union(*try_routes(admin.client, LINKING | SHARED, link_objects).values()) == {200, 302}


def test_slot_routes_do_not_exist_in_a_linking_evaluation(admin, link_objects):
    routes = {route: ROUTES[route] for route in SLOT_FILLING}
    assert try_routes(admin.client, routes, link_objects) == {route: {404} for route in routes}
    assert max(set().union(*try_routes(admin.client, CALLS, link_objects).values())) < 500


def test_linking_routes_do_not_exist_in_a_slot_evaluation(admin, objects):
    ids = dict.fromkeys(LINKING.values(), objects["item"])
    assert try_routes(admin.client, LINKING, ids) == {route: {404} for route in LINKING}


def test_a_linking_id_of_another_evaluation_or_out_of_range_is_not_found(other_admin, link_objects):
    marsh.upload(other_admin, marsh.FILES)
    routes = {route: kind for route, kind in LINKING.items() if kind}
    for ids in (link_objects, dict.fromkeys(link_objects, HUGE)):
        assert try_routes(other_admin.client, routes, ids, "other") == {route: {404} for route in routes}


@pytest.mark.parametrize("odd", ["a\0b", str(HUGE), "%_\\", '"(*'])
def test_odd_filters_and_form_fields_break_no_linking_page(admin, link_objects, odd):
    fields = dict.fromkeys(["q", "state", "proposal", "link", "measure", "page", "back", "method", "base"], odd)
    fields |= dict.fromkeys(["more", "moved", "for"], odd)
    for route, kind in (LINKING | BORROWING | {"scores": None}).items():
        url = admin.url(route, *[link_objects[kind]] if kind else [])
        assert admin.client.get(url, fields).status_code < 500
        assert admin.client.post(url, fields).status_code < 500


def gather(person, routes, objects):
    """Return everything that the person is sent."""
    urls = [person.url(route, *[objects[kind]] if kind else []) for route, kind in routes.items()]
    cards = [card["html"] for card in person.sync(cards=[])["cards"]]
    return "\n".join([*(person.client.get(url, follow=True).text for url in urls), *cards])


def test_assessors_never_see_a_run_name(assessor, admin, objects):
    assessor.judge(objects["item"])
    seen = gather(assessor, FOR_MEMBERS, objects) + assessor.call("api-next").text
    assert "Ivo Vesk" in seen
    assert "kestrel" not in seen
    assert "osprey" not in seen
    assert "kestrel_1" in admin.read("item", objects["item"]).text


def test_confidence_is_shown_only_once_the_admin_turns_it_on(assessor, admin, objects):
    def find_confidence():
        pages = [assessor.read(route, objects[route]).text for route in ["item", "kit"]]
        return {"validator" in html.lower() for html in [*pages, assessor.sync(cards=[])["cards"][0]["html"]]}

    assert find_confidence() == {False}
    admin.post("settings", show_confidence="on")
    assert find_confidence() == {True}


def test_markup_in_anything_uploaded_or_typed_stays_text(empty, admin):
    tag = "<script>alert(1)</script>"
    escaped = tag.replace("<", "&lt;").replace(">", "&gt;")
    files = {
        "queries.xml": quill.QUERIES.replace("Maren Quill", escaped),
        "docs.jsonl": json.dumps({"id": "D1", "text": f"Ivo {tag} Vesk."}),
        "known.tsv": f"Q1\tper:children\t{tag}\n",
        "runs/a": f"Q1\tper:children\t<script>_1\tD1\t{tag}\t4-28\t\t\t{tag}\n",
    }
    upload = admin.upload(files)
    response = Response.objects.get()
    admin.act("flag", item=response.pk, note=tag)
    seen = admin.sync(cards=[])["cards"][0]["html"]
    admin.judge(response.pk)
    admin.post("replay", strategies=["live"])
    admin.post("validation", strategy="live")
    admin.post("change-audit", do="update")
    finish_jobs(empty)
    admin.post("settings", title=tag)
    admin.post("people", label=tag, role="assessor")
    admin.post("edit-guidelines", text=f"{tag} [here](javascript:alert(1))", based_on=1)
    objects = {"item": response.pk, "kit": response.kit_id, "version": 2, "upload": upload.pk}
    seen += gather(
        admin, {r: kind for r, kind in (FOR_MEMBERS | FOR_ADMINS).items() if kind in (None, *objects)}, objects
    )
    assert escaped in seen
    assert "<script>" not in seen
    assert 'href="javascript' not in seen


@pytest.mark.parametrize("number", [0, 2**31, 2**63, HUGE])
def test_an_id_out_of_range_is_not_found(admin, evaluation, number):
    routes = {route: kind for route, kind in ROUTES.items() if kind}
    statuses = try_routes(admin.client, routes, dict.fromkeys(routes.values(), number))
    assert {route for route, found in statuses.items() if found != {404}} <= {"revoke-invitation", "guidelines-version"}


def test_a_nul_in_an_address_is_not_found(admin, objects):
    assert try_routes(admin.client, ROUTES, objects, "qu\0ill") == {route: {404} for route in ROUTES}


@pytest.mark.parametrize("odd", ["a\0b", str(HUGE), "-1", "%_\\"])
def test_odd_filters_and_form_fields_break_no_page(admin, objects, odd):
    names = "q state slot run verdict page back next name title label role text based_on team paths username password"
    names += " strategy strategies aim sources do audit"
    fields = dict.fromkeys(names.split(), odd)
    admin.judge(objects["item"])
    urls = [admin.url(route, *[objects[kind]] if kind else []) for route, kind in (FOR_MEMBERS | FOR_ADMINS).items()]
    for url in [*urls, "/new/"]:
        assert admin.client.get(url, fields).status_code < 500
        assert admin.client.post(url, fields).status_code < 500
    for url in [reverse("login"), invite(evaluation=admin.evaluation)]:
        assert Client().post(url, fields, query_params=fields).status_code == 200
    assert Client().post(reverse("login"), fields | {"username": "ada", "password": "no"}).status_code == 200


@pytest.mark.parametrize("odd", ['"a\\u0000"', '"\\ud83c"', str(HUGE), "1e999", "null", "[[]]", '{"\\u0000": "C"}'])
def test_an_odd_value_in_an_action_holds_up_no_other(evaluation, assessor, ids, kit, odd):
    item = ids["Ivo Vesk"]
    sound = {
        "judge": {"item": item, "verdict": "correct", "class": 1, "marks": {}},
        "flag": {"item": item, "note": "?"},
        "add": {"item": item, "slot": "per:age", "docid": "D1", "filler": "52", "selection": [0, 9]},
        "move": {"items": [item], "class": "new"},
        "merge": {"kit": kit, "classes": [1, 2]},
        "known": {"kit": kit, "class": 1, "known": True},
        "confirm": {"kit": kit, "signature": "s"},
        "undo": {"target": str(uuid4())},
    }
    actions = [
        {"type": kind, "request_id": str(uuid4()), **fields, name: "ODD"}
        for kind, fields in sound.items()
        for name in ["type", "request_id", *fields]
    ]
    last = {"type": "judge", "request_id": str(uuid4()), "item": ids["Zed"], "verdict": "wrong"}
    body = json.dumps({"user": assessor.user.pk, "actions": [*actions, last]}).replace('"ODD"', odd)
    assert assessor.client.post(assessor.url("sync"), body, "application/json").json()["refusals"]
    assert read_key(evaluation)["Zed"] == ("wrong", 0)
    assert assessor.call("api-judgments", odd).status_code == 400
    assert assessor.call("api-judgments", json.dumps(last).replace('"wrong"', odd)).status_code == 400


def test_a_page_cannot_act_without_its_csrf_token(assessor, evaluation):
    assessor.client.handler.enforce_csrf_checks = True
    body = {"user": assessor.user.pk, "actions": []}
    assert assessor.client.post(assessor.url("sync"), body, "application/json").status_code == 403


QUERY_COUNTS = {
    "overview": 13,
    "pool": 13,
    "kits": 11,
    "history": 7,
    "files": 8,
    "jobs": 5,
    "people": 5,
    "scores": 13,
    "kit": 13,
    "board": 11,
    "model": 9,
}


def test_list_pages_make_as_many_queries_however_long_they_are(evaluation, admin, ids, kit):
    def count_queries():
        counts = {}
        for route in QUERY_COUNTS:
            with CaptureQueriesContext(connection) as queries:
                admin.read(route, *[kit] if route in ("kit", "board") else [])
            counts[route] = len(queries)
        return counts

    admin.judge(ids["Ivo Vesk"])
    assert count_queries() == QUERY_COUNTS
    for number, (slot, filler) in enumerate([("children", "Oda Vesk"), ("siblings", "Zed"), ("parents", "Osk")]):
        admin.upload({"run": quill.write_run(f"wren_{number}", (slot, filler))})
        Person(f"person-{number}", evaluation, "assessor")
    for item in ids.values():
        admin.judge(item)
    assert count_queries() == QUERY_COUNTS
