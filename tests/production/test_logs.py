import json

import pytest

from kbpassess.accounts.credentials import make_password_path
from kbpassess.evaluations import people
from kbpassess.logs import make_formatter


@pytest.fixture
def read_log(caplog):
    caplog.set_level("INFO", "kbpassess")
    plain = caplog.handler.formatter
    caplog.handler.setFormatter(make_formatter())
    yield lambda: [json.loads(line) for line in caplog.text.splitlines()]
    caplog.handler.setFormatter(plain)


def test_a_request_is_logged_with_its_id_and_user_but_not_its_query(assessor, read_log):
    reply = assessor.read("guidelines", q="Maren Quill")
    [line] = read_log()
    expected = {"request": reply["X-Request-ID"], "path": "/e/quill/guidelines/", "route": "guidelines", "status": 200}
    assert line.items() >= (expected | {"user": assessor.user.pk, "level": "info", "client": "127.0.0.1"}).items()
    assert "Maren" not in str(line)


def test_a_failure_shows_where_it_happened_but_no_link_or_text(client, assessor, read_log, monkeypatch):
    def fail(secret):
        raise KeyError("Maren Quill was born in Vesk.")

    links = [make_password_path(assessor.user), people.invite(evaluation=assessor.evaluation)]
    monkeypatch.setattr(people, "find_invitation", fail)
    client.raise_request_exception = False
    assert [client.get(link).status_code for link in links] == [302, 500]

    lines = read_log()
    assert [line["path"] for line in lines if "path" in line] == ["/accounts/password/***", "/join/***"]
    [failure] = [line for line in lines if "error" in line]
    assert (failure["error"], failure["request"]) == ("KeyError", lines[-1]["request"])
    assert failure["traceback"][-1].endswith("in fail")
    for secret in ["Maren", *(link.split("/")[-2] for link in links)]:
        assert secret not in str(lines)
