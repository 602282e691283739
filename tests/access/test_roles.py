"""Every route, page or API, tried as an outsider, an assessor, the admin of another evaluation and its own admin."""

import pytest
from django.urls import URLResolver, get_resolver, reverse

from tests.access.probing import HUGE, is_call, try_routes
from tests.access.routes import ADMIN, FOR_ANYONE, FOR_USERS, LINKS, MEMBER, ROUTES, SLOTS, select
from tests.cast import read_key
from tests.links import marsh

# These arguments mean the same in every evaluation.
NOT_IDS = {None, "table", "version", "file"}


def find_closed(statuses):
    """Return the routes that gave anything but an answer, or a complaint about the empty form that they were sent."""
    answers = {200, 201, 202, 204, 302, 400, 409, 415}
    closed = {route: found for route, found in statuses.items() if not found or found - answers}
    return {route: found for route, found in closed.items() if (route, found) != ("choose-base", {404})}  # Named none.


def find_existing(statuses):
    """Return the routes that found something. An API call reads its body first, and may stop at that."""
    unread = {route: {400} if route.startswith("api-") else set() for route in statuses}
    return {route for route, found in statuses.items() if found - {404} - unread[route]}


def test_the_table_knows_every_route():
    def list_names(patterns):
        for pattern in patterns:
            yield from list_names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]

    known = {*(route.name for route in ROUTES), *FOR_USERS, *FOR_ANYONE}
    assert set(list_names(get_resolver().url_patterns)) == known


def test_anonymous_visitors_are_asked_to_log_in(client, objects):
    expected = {route.name: {401 if is_call(route) else "log-in"} for route in ROUTES}
    assert try_routes(client, ROUTES, objects) == expected


@pytest.mark.parametrize("route", sorted(FOR_USERS))
def test_the_routes_outside_evaluations_need_a_log_in_too(db, client, route):
    reply = client.post(reverse(route, args=[1] if route in ("api-token", "revoke-token") else []))
    assert reply.status_code == 401 or "/login/" in reply.url


def test_to_strangers_the_evaluation_does_not_exist(outsider, other_admin, objects):
    for stranger in (outsider, other_admin):
        assert try_routes(stranger.client, ROUTES, objects) == {route.name: {404} for route in ROUTES}
        assert "quill" not in stranger.client.get("/").text + stranger.client.get(reverse("api-evaluations")).text


def test_assessors_have_their_routes_and_no_others(assessor, task, objects):
    closed = select(task, ADMIN)
    assert try_routes(assessor.client, closed, objects) == {route.name: {403} for route in closed}
    assert find_closed(try_routes(assessor.client, select(task, MEMBER), objects)) == {}


def test_admins_have_every_route_of_their_task_and_none_of_the_other(admin, task, objects):
    assert find_closed(try_routes(admin.client, select(task), objects)) == {}
    others = [route for route in ROUTES if route not in select(task)]
    assert try_routes(admin.client, others, objects) == {route.name: {404} for route in others}


def test_routes_open_before_anything_is_uploaded(admin):
    plain = [route for route in select(SLOTS) if route.argument in (None, "file")]
    assert find_closed(try_routes(admin.client, plain, {"file": "slots.txt"})) == {}


def test_ids_of_another_evaluation_name_nothing(other_admin, task, objects):
    if task == LINKS:
        marsh.upload(other_admin, marsh.FILES)
    routes = [route for route in select(task) if route.argument not in NOT_IDS]
    assert find_existing(try_routes(other_admin.client, routes, objects, "other")) == {"revoke-invitation"}


def test_an_action_cannot_reach_into_another_evaluation(evaluation, admin, other_admin, slot_objects):
    other_admin.post("revoke-invitation", slot_objects["invitation"])
    assert evaluation.invitations.exists()

    item, kit, judged = slot_objects["item"], slot_objects["kit"], admin.judge(slot_objects["item"])
    fields = {"item": item, "kit": kit, "verdict": "wrong", "note": "?", "known": True, "eclass": 1, "target": judged}
    fields |= {"classes": [1, 2], "signature": "s", "slot": "per:age", "docid": "D1", "filler": "52"}
    for kind in ["judge", "skip", "flag", "add", "merge", "known", "confirm"]:
        assert "This evaluation has no" in other_admin.attempt(kind, **fields)
    assert "This evaluation has no" in other_admin.attempt("move", items=[item], eclass="new")
    assert "nothing of yours" in other_admin.attempt("undo", target=judged)
    assert "holding" not in other_admin.sync(hold=kit)
    assert other_admin.deal(item) == []
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1)}


def test_an_id_out_of_range_is_not_found(admin, task, objects):
    routes = [route for route in select(task) if route.argument]
    for number in [0, 2**31, 2**63, HUGE]:
        statuses = try_routes(admin.client, routes, dict.fromkeys(objects, number))
        assert find_existing(statuses) <= {"revoke-invitation", "guidelines-version"}


def test_a_nul_in_an_address_is_not_found(admin, slot_objects):
    assert try_routes(admin.client, ROUTES, slot_objects, "qu\0ill") == {route.name: {404} for route in ROUTES}


def test_a_page_cannot_act_without_its_csrf_token(assessor, evaluation):
    assessor.client.handler.enforce_csrf_checks = True
    body = {"user": assessor.user.pk, "actions": []}
    for route in ["sync", "api-next"]:
        assert assessor.client.post(assessor.url(route), body, "application/json").status_code == 403
