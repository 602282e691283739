import pytest
from django.test import Client

from kbpassess.accounts.credentials import issue_token


@pytest.fixture
def send():
    """Call the API with a person's token, expect a status, and return the JSON."""

    def send(person, line, body=None, *, status=200):
        method, address = line.split()
        url = f"/api/v1{address}" if address.startswith("/") else f"/api/v1/evaluations/quill/{address}"
        client = Client(headers={"Authorization": f"Token {issue_token(person.user)}"})
        reply = getattr(client, method.lower())(url, *([body, "application/json"] if body is not None else []))
        assert reply.status_code == status, reply.content
        return reply.json() if reply.content else None

    return send
