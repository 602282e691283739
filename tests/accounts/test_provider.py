import socket

import pytest
import requests
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from kbpassess.accounts import provider_views
from kbpassess.accounts.credentials import make_password_path
from kbpassess.accounts.models import Identity, User
from kbpassess.environment import Provider
from kbpassess.evaluations.people import invite
from tests.provider import CLIENT_ID, CLIENT_SECRET, make_key, run_provider

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def provider():
    with run_provider() as server:
        yield server


@pytest.fixture
def issuer(provider):
    return provider.issuer


@pytest.fixture(autouse=True)
def _configure(settings, issuer):
    settings.OIDC_PROVIDER = Provider(issuer, CLIENT_ID, CLIENT_SECRET, "Lab ID")
    settings.PUBLIC_URL = "http://127.0.0.1"


def authorise(client, subject, destination="", **claims):
    """Log in at the provider, and return the address that it sends the browser back to."""
    address = client.get(reverse("provider"), {"next": destination}).url
    reply = requests.post(address, {"sub": subject, **claims}, allow_redirects=False, timeout=30)
    return reply.headers["Location"].removeprefix("http://127.0.0.1")


def arrive(client, subject, destination="", **claims):
    return client.get(authorise(client, subject, destination, **claims), follow=True)


def test_an_invited_person_joins_and_later_logs_in_again(client, empty, issuer):
    invitation = invite(evaluation=empty, role="assessor")
    assert "Join with Lab ID" in client.get(invitation).text
    form = arrive(client, "s-1", invitation).request["PATH_INFO"]
    assert not User.objects.exists()
    assert invitation.split("/")[2] not in str(dict(client.session))

    assert client.post(form, {"username": "noor"}).url == "/e/quill/"
    user = get_user(client)
    assert (user.username, user.memberships.get().role, user.has_usable_password()) == ("noor", "assessor", False)
    assert list(user.identities.values_list("issuer", "subject")) == [(issuer, "s-1")]

    later = Client()
    assert arrive(later, "s-1", "/e/quill/guidelines/").request["PATH_INFO"] == "/e/quill/guidelines/"
    assert get_user(later) == user
    assert arrive(Client(), "s-2", invitation).status_code == 404


def test_a_claimed_name_or_address_opens_no_account(client, admin):
    User.objects.update(email="ada@example.org")
    Identity.objects.create(user=admin.user, issuer="https://former.example.org", subject="ada")
    claims = {"preferred_username": "ada", "email": "ada@example.org"}
    assert "ada has no account here" in arrive(client, "ada", **claims).text

    form = arrive(client, "ada", invite(evaluation=admin.evaluation, role="assessor")).request["PATH_INFO"]
    assert "That name is taken" in client.post(form, {"username": "Ada"}).text
    assert get_user(client).is_anonymous
    assert (User.objects.count(), Identity.objects.count()) == (1, 1)


def test_joining_needs_both_an_invitation_and_a_recent_word_from_the_provider(client, empty, monkeypatch):
    invitation = invite(evaluation=empty, role="assessor")
    assert client.post(f"/accounts/provider{invitation}", {"username": "noor"}).status_code == 403
    arrive(client, "s-1", "/join/made-up/")
    assert client.post("/accounts/provider/join/made-up/", {"username": "noor"}, follow=True).status_code == 404
    monkeypatch.setattr(provider_views, "CONFIRM_SECONDS", -1)
    assert "has expired" in arrive(client, "s-1", invitation).text
    assert not User.objects.exists()


def test_a_member_connects_an_identity_and_a_password_link_disconnects_it(assessor, colleague):
    form = arrive(assessor.client, "s-1").request["PATH_INFO"]
    assert not Identity.objects.exists()
    assessor.client.post(form)
    assert arrive(Client(), "s-1", "//example.org/").context["user"] == assessor.user
    assert "belongs to another account" in arrive(colleague.client, "s-1").text

    assessor.user.refresh_from_db()
    browser, password = Client(), "another long password"
    form = browser.get(make_password_path(assessor.user)).url
    browser.post(form, {"new_password1": password, "new_password2": password})
    assert "has no account here" in arrive(Client(), "s-1").text


def test_an_answer_counts_only_once_and_for_the_browser_that_asked(client, assessor, issuer):
    Identity.objects.create(user=assessor.user, issuer=issuer, subject="s-1")
    answer = authorise(client, "s-1", "https://example.org/")
    assert Client().get(answer).status_code == 403
    assert client.get(answer).url == "/"
    assert client.get(answer).status_code == 403

    other = Client()
    assert other.get(reverse("provider-callback"), {"error": "access_denied"}).status_code == 403
    User.objects.update(is_active=False)
    assert "is closed" in arrive(other, "s-1").text
    assert get_user(other).is_anonymous


@pytest.mark.parametrize("fault", ["iss", "aud", "exp", "nonce", "signature", "secret"])
def test_a_faulty_token_logs_nobody_in(client, assessor, provider, settings, monkeypatch, fault):
    Identity.objects.create(user=assessor.user, issuer=provider.issuer, subject="s-1")
    if fault == "signature":
        monkeypatch.setattr(provider, "key", make_key())
    elif fault == "secret":
        settings.OIDC_PROVIDER = settings.OIDC_PROVIDER._replace(client_secret="mistyped")
    else:
        monkeypatch.setattr(provider, "faults", {fault: 1 if fault == "exp" else "another"})
    assert "did not confirm who you are" in arrive(client, "s-1").text
    assert get_user(client).is_anonymous


def test_a_provider_that_is_down_misnamed_or_absent_is_no_crash(client, settings, issuer):
    settings.OIDC_PROVIDER = settings.OIDC_PROVIDER._replace(issuer=f"{issuer}/")
    assert "differs from KBPASSESS_OIDC_ISSUER" in client.get(reverse("provider")).text
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.OIDC_PROVIDER = settings.OIDC_PROVIDER._replace(issuer=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Lab ID does not answer" in client.get(reverse("provider")).text
    assert "Log in with Lab ID" in client.get(reverse("login")).text
    settings.OIDC_PROVIDER = None
    assert client.get(reverse("provider")).status_code == 404
    assert "Log in with" not in client.get(reverse("login")).text
