"""Sends requests to the routes of the table."""

from django.db import transaction
from django.urls import reverse

HUGE = 10**30


def locate(route, objects, name="quill"):
    return reverse(route.name, args=[name, *(objects.get(key, 1) for key in (route.argument or "").split())])


def is_call(route):
    return route.name == "sync" or route.name.startswith("api-")


def try_routes(client, routes, objects, name="quill"):
    """Return the statuses that each route gives to the methods that it takes. Whatever they change is undone."""
    body = {"user": client.session.get("_auth_user_id", 1), "actions": []}

    def send(route, method):
        arguments = [body, "application/json"] if is_call(route) and method != "get" else []
        with transaction.atomic():
            reply = getattr(client, method)(locate(route, objects, name), *arguments)
            transaction.set_rollback(True)
        return "log-in" if "/login/" in reply.get("Location", "") else reply.status_code

    methods = {False: ["get", "post"], True: ["get", "post", "put", "patch", "delete"]}
    return {route.name: {send(route, method) for method in methods[is_call(route)]} - {405} for route in routes}


def gather(person, routes, objects):
    """Return everything that the person is sent."""
    replies = [person.client.get(locate(route, objects), follow=True) for route in routes]
    cards = [card["html"] for card in person.sync(cards=[])["cards"]]
    return "\n".join([*(reply.getvalue().decode(errors="replace") for reply in replies), *cards])
