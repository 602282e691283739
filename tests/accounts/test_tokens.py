from datetime import timedelta

from django.test import Client
from django.urls import reverse

from kbpassess.accounts.credentials import issue_token


def call(secret, method="get", *arguments):
    url = reverse("api-token", args=arguments) if arguments else reverse("api-tokens")
    return getattr(Client(), method)(url, content_type="application/json", headers={"Authorization": f"Token {secret}"})


def test_a_token_made_on_the_page_is_shown_once_and_works_until_it_is_revoked(assessor):
    secret = assessor.client.post(reverse("tokens"), {"label": "nightly"}).context["secret"]
    page = assessor.client.get(reverse("tokens")).text
    assert "nightly" in page
    assert secret not in page + str(assessor.user.tokens.values().get())
    (token,) = call(secret).json()["results"]
    assessor.client.post(reverse("revoke-token", args=[token["id"]]))
    assert call(secret).status_code == 401


def test_only_its_owner_sees_or_revokes_a_token(admin, assessor):
    made, others = call(issue_token(assessor.user), "post").json(), issue_token(admin.user)
    assert call(others).json()["count"] == 1
    assert call(others, "delete", made["id"]).status_code == 404
    assert admin.client.post(reverse("revoke-token", args=[made["id"]])).status_code == 404
    assert call(made["token"], "delete", made["id"]).status_code == 204
    assert call(made["token"]).status_code == 401


def test_use_is_noted_but_not_on_every_call(assessor):
    secret = issue_token(assessor.user)

    def use():
        call(secret)
        return assessor.user.tokens.get().last_used_at

    first = use()
    assert use() == first
    assessor.user.tokens.update(last_used_at=first - timedelta(minutes=11))
    assert use() > first
