"""Logs as JSON lines. People who may not read the documents read the logs, so no line holds content or a secret."""

import logging
import re
import time
import traceback
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.functional import empty
from structlog.contextvars import bound_contextvars, merge_contextvars
from structlog.processors import JSONRenderer, TimeStamper
from structlog.stdlib import ExtraAdder, ProcessorFormatter, add_log_level, add_logger_name
from structlog.typing import EventDict

from kbpassess.proxies import find_client_address

logger = logging.getLogger(__name__)

# An invitation and a password link carry their secret in the path.
_SECRET_PATH = re.compile(r"(/join/|/accounts/password/)\S+")
# These speak of the machine. Any other message may quote the value that it failed on, such as a document's text.
_QUOTABLE = (OSError, MemoryError, OperationalError, InterfaceError)
# Django and Celery attach whole requests and arguments to their records.
_FIELDS = ["method", "path", "route", "status", "user", "client", "ms", "state"]


def configure_logs(level: str) -> dict[str, Any]:
    """Return a `dictConfig`. Libraries stay at warnings, since their chatter quotes addresses and arguments."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": make_formatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "ERROR" if level == "ERROR" else "WARNING"},
        "loggers": {
            "kbpassess": {"level": level},
            "django": {"level": "ERROR"},
            "axes": {"level": "ERROR"},  # It quotes the name that was tried, which is sometimes a password.
            "gunicorn.error": {"level": level, "propagate": True},
            "gunicorn.access": {"level": "ERROR"},
            "waitress.queue": {"level": "ERROR"},
        },
    }


def make_formatter() -> logging.Formatter:
    return ProcessorFormatter(
        processors=[
            TimeStamper(fmt="iso", key="time"),
            add_log_level,
            add_logger_name,
            merge_contextvars,
            ExtraAdder(_FIELDS),
            _keep_secrets,
            ProcessorFormatter.remove_processors_meta,
            JSONRenderer(),
        ]
    )


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Give each request an id, which its reply and all its lines carry, and log how it ended."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started, request_id = time.monotonic(), uuid4().hex[:16]
        with bound_contextvars(request=request_id):
            response = get_response(request)
            response["X-Request-ID"] = request_id
            level = logging.ERROR if response.status_code >= 500 else logging.INFO
            if logger.isEnabledFor(level):
                ending = {"status": response.status_code, "ms": round((time.monotonic() - started) * 1000)}
                logger.log(level, "Request answered", extra=_describe_request(request) | ending)
        return response

    return middleware


def _describe_request(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if getattr(user, "_wrapped", None) is empty:  # Loading it now would ask a database that may be down.
        user = None
    return {
        "method": request.method,
        "path": request.path,  # The query may hold what somebody searched a document for.
        "route": request.resolver_match and request.resolver_match.url_name,
        "user": user and user.pk,
        "client": find_client_address(request),
    }


def _keep_secrets(_logger: object, _level: str, line: EventDict) -> EventDict:
    for field in line.keys() & {"event", "path"}:
        line[field] = _SECRET_PATH.sub(r"\1***", line[field])
    _, error, _ = line.pop("exc_info", None) or (None, None, None)
    if error:
        name = type(error).__name__
        line["error"] = f"{name}: {error}" if isinstance(error, _QUOTABLE) else name
        frames = traceback.extract_tb(error.__traceback__)
        line["traceback"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return line
