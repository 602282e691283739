"""Talks to the OpenID Connect provider, which is the only host that the product ever calls."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, cast

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from kbpassess.environment import Provider
from kbpassess.errors import Refusal

logger = logging.getLogger(__name__)


class Visitor(NamedTuple):
    """Somebody whom the provider has vouched for. `name` is only their own claim, fit for showing and suggesting."""

    issuer: str
    subject: str
    name: str


def send_to_provider(request: HttpRequest, *, callback: str) -> HttpResponse:
    with _calling() as client:
        return cast(HttpResponse, client.authorize_redirect(request, callback))


def identify_visitor(request: HttpRequest) -> Visitor:
    """Redeem the provider's answer. Authlib checks the state, and the ID token's signature, audience, age and nonce."""
    provider = _find_provider()
    with _calling() as client:
        required = {"iss": {"essential": True, "value": provider.issuer}, "sub": {"essential": True}}
        claims = client.authorize_access_token(request, claims_options=required).get("userinfo")
    if not claims:
        raise Refusal(f"{provider.name} sent no ID token. The operator must allow this site the scope openid.")
    name = claims.get("preferred_username") or claims.get("email") or claims["sub"]
    return Visitor(provider.issuer, claims["sub"], name)


def expose_provider(request: HttpRequest) -> dict[str, str]:
    return {"provider_name": settings.OIDC_PROVIDER.name if settings.OIDC_PROVIDER else ""}


def check_provider() -> None:
    """Refuse unless the provider answers, under the very name that the settings give it."""
    with _calling():
        pass


def _find_provider() -> Provider:
    return cast(Provider, settings.OIDC_PROVIDER)


@contextmanager
def _calling() -> Iterator[Any]:
    # Imported here, so that installations without a provider never pay for them.
    from authlib.common.errors import AuthlibBaseError
    from requests import RequestException

    provider = _find_provider()
    client = _make_client(provider)
    try:
        issuer = client.load_server_metadata().get("issuer")
        if issuer != provider.issuer:
            raise Refusal(f"{provider.name} calls itself {issuer}, which differs from KBPASSESS_OIDC_ISSUER.")
        yield client
    except RequestException as error:
        logger.warning("The OpenID Connect provider does not answer: %s", type(error).__name__)
        raise Refusal(f"{provider.name} does not answer.") from error
    except AuthlibBaseError as error:
        # The code may come from the address bar, so it is not shown on a page of ours.
        logger.warning("An OpenID Connect log-in failed: %.40s", error.error)
        raise Refusal(f"{provider.name} did not confirm who you are, or the attempt has expired.") from error


@cache  # The client keeps the provider's addresses and keys.
def _make_client(provider: Provider) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": 5},
    )
