"""Reads the settings that an operator can get wrong, and refuses a bad one with a hint.

No message quotes a value, since an address may hold a password.
"""

from collections.abc import Collection
from os import environ
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

from environ import Env

from kbpassess.errors import Refusal

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Provider(NamedTuple):
    """An OpenID Connect provider, and this installation's registration with it."""

    issuer: str
    client_id: str
    client_secret: str
    name: str


def read_public_url() -> str:
    url = _read_url("KBPASSESS_URL", ["http", "https"], "https://keys.example.org")
    if url is None:
        return ""
    if not url.hostname or url.path.strip("/") or url.query or url.fragment or url.username:
        raise Refusal("KBPASSESS_URL must name a host and no path, as in https://keys.example.org.")
    # As a browser writes it in the Origin header.
    return f"{url.scheme}://{url.netloc.lower()}".removesuffix(":443" if url.scheme == "https" else ":80")


def read_database() -> dict[str, Any] | None:
    schemes = ["postgres", "postgresql", "sqlite"]
    if _read_url("DATABASE_URL", schemes, "postgres://user:password@host/kbpassess") is None:
        return None
    database: dict[str, Any] = Env().db()
    if not database["NAME"]:
        raise Refusal("DATABASE_URL must end with the database's name, as in postgres://user:password@host/kbpassess.")
    return database


def read_broker_url() -> str:
    _read_url("CELERY_BROKER_URL", ["redis", "rediss", "redis+socket", "sqla+sqlite"], "redis://host:6379/0")
    return environ.get("CELERY_BROKER_URL", "")


def read_proxy_count(*, default: int) -> int:
    count = environ.get("KBPASSESS_PROXIES") or str(default)
    if not count.isdecimal():
        raise Refusal("KBPASSESS_PROXIES must be the number of reverse proxies in front of the server, such as 1.")
    return int(count)


def read_log_level() -> str:
    level = (environ.get("KBPASSESS_LOG_LEVEL") or "warning").upper()
    if level not in ("INFO", "WARNING", "ERROR"):
        raise Refusal("KBPASSESS_LOG_LEVEL must be info, warning or error.")
    return level


def read_provider() -> Provider | None:
    values = {name: environ.get(f"KBPASSESS_OIDC_{name}", "") for name in ["ISSUER", "CLIENT_ID", "CLIENT_SECRET"]}
    if not any(values.values()):
        return None
    url = _read_url("KBPASSESS_OIDC_ISSUER", ["http", "https"], "https://id.example.org")
    if url is None or not all(values.values()):
        missing = " and ".join(f"KBPASSESS_OIDC_{name}" for name, value in values.items() if not value)
        raise Refusal(f"OpenID Connect log-in also needs {missing}.")
    if url.scheme != "https" and url.hostname not in LOOPBACK:
        raise Refusal("KBPASSESS_OIDC_ISSUER must start with https://, or the client's secret would travel in clear.")
    issuer, client_id, client_secret = values.values()
    return Provider(issuer, client_id, client_secret, environ.get("KBPASSESS_OIDC_NAME") or url.netloc)


def _read_url(name: str, schemes: Collection[str], example: str) -> SplitResult | None:
    if not environ.get(name):
        return None
    hint = f"{name} must be an address such as {example}."
    try:
        url = urlsplit(environ[name])
        _ = url.port
    except ValueError:
        raise Refusal(f"{hint} Its port must be a number, and any / ? # in a password percent-encoded.") from None
    if url.scheme not in schemes:
        raise Refusal(hint)
    return url
