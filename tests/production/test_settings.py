import runpy

import pytest
from django.core.management import call_command
from django.test import Client, override_settings

from kbpassess.accounts.credentials import issue_token, make_password_path
from kbpassess.errors import Refusal
from tests.cast import PASSWORD

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")

PROVIDER = {"KBPASSESS_OIDC_CLIENT_ID": "kbpassess", "KBPASSESS_OIDC_CLIENT_SECRET": "hunter2"}


@pytest.fixture
def read_settings(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return {name: value for name, value in runpy.run_module("kbpassess.settings").items() if name.isupper()}

    return read


@pytest.fixture
def _behind_tls(read_settings):
    plain, secure = read_settings(), read_settings(KBPASSESS_URL="https://Keys.example.org:443/")
    with override_settings(**{name: value for name, value in secure.items() if value != plain.get(name)}):
        yield


def pass_proxy(client_address):
    return Client(headers={"Host": "keys.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": client_address})


def log_in(client, password):
    return client.post("/accounts/login/", {"username": "asa", "password": password})


@pytest.mark.parametrize(
    ("variables", "hint"),
    [
        ({"KBPASSESS_URL": "keys.example.org"}, "KBPASSESS_URL must be an address such as https://"),
        ({"KBPASSESS_URL": "https://example.org/keys"}, "no path"),
        ({"DATABASE_URL": "mysql://ada:hunter2@127.0.0.1/keys"}, "DATABASE_URL must be an address such as postgres"),
        ({"DATABASE_URL": "postgres://ada:hunter2/x@127.0.0.1/keys"}, "percent-encoded"),
        ({"DATABASE_URL": "postgres://ada:hunter2@127.0.0.1"}, "database's name"),
        ({"CELERY_BROKER_URL": "127.0.0.1:6379"}, "CELERY_BROKER_URL must be an address such as redis"),
        ({"KBPASSESS_PROXIES": "yes"}, "number of reverse proxies"),
        ({"KBPASSESS_LOG_LEVEL": "debug"}, "info, warning or error"),
        (PROVIDER, "also needs KBPASSESS_OIDC_ISSUER."),
        (PROVIDER | {"KBPASSESS_OIDC_ISSUER": "http://id.example.org"}, "must start with https"),
    ],
)
def test_a_bad_setting_is_refused_with_a_hint_and_no_password(read_settings, variables, hint):
    with pytest.raises(Refusal, match=hint) as refusal:
        read_settings(**variables)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.usefixtures("_behind_tls")
def test_the_deployment_checks_find_nothing(read_settings):
    assert not read_settings(DEBUG="1").get("DEBUG")
    call_command("check", deploy=True, fail_level="WARNING")


@pytest.mark.usefixtures("_behind_tls")
def test_behind_tls_cookies_are_secure_and_http_is_redirected(assessor):
    reply = log_in(pass_proxy("192.0.2.1"), PASSWORD)
    assert reply.url == "/"
    assert {name for name, cookie in reply.cookies.items() if cookie["secure"]} == {
        "kbpassess_session",
        "kbpassess_csrf",
    }
    assert reply["Strict-Transport-Security"].startswith("max-age=31536000")
    assert reply["Content-Security-Policy"].startswith("default-src 'self';")

    direct = Client(headers={"Host": "127.0.0.1"})
    assert direct.get("/accounts/login/").url == "https://keys.example.org/accounts/login/"
    assert direct.get("/healthz").status_code == 200
    assert direct.get("/healthz", headers={"Host": "other.example.org"}).status_code == 400


@pytest.mark.usefixtures("_behind_tls")
def test_a_lockout_follows_the_address_that_the_proxy_saw(assessor):
    for number in range(5):
        log_in(pass_proxy(f"198.51.100.{number}, 192.0.2.1"), "guess")
    assert log_in(pass_proxy("192.0.2.1"), PASSWORD).status_code == 429
    assert log_in(pass_proxy("192.0.2.1, 192.0.2.2"), PASSWORD).status_code == 302
    assert log_in(pass_proxy("unknown"), PASSWORD).status_code == 302


def test_with_no_proxy_the_forwarded_address_is_ignored(assessor):
    replies = [log_in(Client(headers={"X-Forwarded-For": f"192.0.2.{number}"}), "guess") for number in range(5)]
    assert replies[-1].status_code == 429


def test_a_body_past_the_limit_is_refused_before_it_is_read(client, settings):
    settings.UPLOAD_MAX_BYTES = 100
    assert client.post("/accounts/login/", {"username": "x" * 100}).status_code == 413


def test_a_password_link_revokes_that_persons_tokens_once_it_is_used(client, assessor, colleague):
    tokens = [issue_token(person.user) for person in (assessor, colleague)]

    def try_tokens():
        return [
            Client().get("/api/v1/evaluations/", headers={"Authorization": f"Token {t}"}).status_code for t in tokens
        ]

    form = client.get(make_password_path(assessor.user)).url
    client.post(form, {"new_password1": "short", "new_password2": "short"})
    assert try_tokens() == [200, 200]
    client.post(form, {"new_password1": "another long password", "new_password2": "another long password"})
    assert try_tokens() == [401, 200]
    assert assessor.client.get("/").status_code == 302
