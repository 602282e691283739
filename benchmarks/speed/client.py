"""Talks to the server as a script or a browser would, at little cost to the cores that they share."""

import http.client
import json
from typing import Any, NamedTuple

NAME = "speed"
PAGES, API = f"/e/{NAME}/", f"/api/v1/evaluations/{NAME}/"
CSRF_SECRET = "a" * 32


class Person(NamedTuple):
    id: int
    token: str
    session: str


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


class Client:
    """One person's kept-alive connection to the server on loopback."""

    def __init__(self, port: int, person: Person) -> None:
        self.person = person
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def send(self, method: str, path: str, body: str | None = None) -> Reply:
        headers = {
            "Cookie": f"kbpassess_session={self.person.session}; kbpassess_csrf={CSRF_SECRET}",
            "X-CSRFToken": CSRF_SECRET,
            "Content-Type": "application/json",
        }
        if not path.startswith(PAGES):  # A page has only its session, which costs more to check than a token.
            headers["Authorization"] = f"Token {self.person.token}"
        self._connection.request(method, path, body and body.encode(), headers)
        reply = self._connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())

    def call(self, method: str, path: str, **body: object) -> Any:
        reply = self.send(method, path, json.dumps(body) if body else None)
        if reply.status >= 300:
            raise http.client.HTTPException(f"{path} answered {reply.status}.")
        return json.loads(reply.body) if reply.body else None

    def close(self) -> None:
        self._connection.close()
