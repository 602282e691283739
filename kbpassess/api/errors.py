from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.defaults import page_not_found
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
    if isinstance(error, RecursionError):  # From the JSON parser.
        return Response({"detail": "The request is nested too deeply."}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, Http404) and str(error).endswith("matches the given query."):  # Django's, naming a model.
        error = Http404()
    return views.exception_handler(error, context)


def answer_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """An address that matches no route reaches no API view, and must still get the API's shape of error."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not found."}, status=status.HTTP_404_NOT_FOUND)
    return page_not_found(request, exception)


def _flatten(detail: object) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_flatten(problem)}" for field, problem in detail.items())
    return " ".join(map(_flatten, detail)) if isinstance(detail, list) else str(detail)
