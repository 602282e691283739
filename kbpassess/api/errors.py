from typing import Any

from rest_framework import status, views
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from kbpassess.errors import Conflict, Refusal


def explain(error: Refusal | ValidationError) -> str:
    return _flatten(error.detail) if isinstance(error, ValidationError) else str(error)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Give every error the same shape: `{"detail": "a sentence"}`."""
    if isinstance(error, Refusal | ValidationError):
        code = status.HTTP_409_CONFLICT if isinstance(error, Conflict) else status.HTTP_400_BAD_REQUEST
        return Response({"detail": explain(error)}, code)
    return views.exception_handler(error, context)


def _flatten(detail: object) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_flatten(problem)}" for field, problem in detail.items())
    return " ".join(map(_flatten, detail)) if isinstance(detail, list) else str(detail)
