"""The caller's own API tokens."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.accounts.credentials import issue_token
from kbpassess.accounts.models import ApiToken, digest_secret
from kbpassess.api.conventions import Call, Paged, operation, route


class Token(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "label", "created_at", "last_used_at"]
        read_only_fields = ["last_used_at"]


class Secret(NamedTuple):
    id: int
    token: str


@operation(None, reply=Paged(Token))
def list_tokens(call: Call) -> QuerySet[ApiToken]:
    return call.user.tokens.order_by("-pk")


@operation(None, body=Token, reply=Secret, status=201)
def make_token(call: Call) -> Secret:
    """Only its digest is kept, so the token cannot be shown again."""
    secret = issue_token(call.user, **call.body)
    return Secret(call.user.tokens.get(digest=digest_secret(secret)).pk, secret)


@operation(None)
def revoke_token(call: Call, pk: int) -> None:
    get_object_or_404(call.user.tokens, pk=pk).delete()


urlpatterns = [
    route("tokens/", "api-tokens", get=list_tokens, post=make_token),
    route("tokens/<int:pk>/", "api-token", delete=revoke_token),
]
