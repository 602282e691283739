import sys
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import page_not_found, server_error
from rest_framework import status, views
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from kbpassess.errors import Conflict, Refusal, Unavailable
from kbpassess.outages import find_outage

# What the parsers raise, and Django would answer with a page.
_EXCESSES = {
    RecursionError: "The request is nested too deeply.",
    RequestDataTooBig: "The request is too large.",
    TooManyFieldsSent: "The request has too many fields.",
    TooManyFilesSent: "The request has too many files. Send a zip of them.",
}


def explain(error: Refusal | ValidationError) -> str:
    return _flatten(error.detail) if isinstance(error, ValidationError) else str(error)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Give every error the same shape: `{"detail": "a sentence"}`."""
    if isinstance(error, Unavailable):
        return Response({"detail": str(error)}, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": "5"})
    if isinstance(error, Refusal | ValidationError):
        code = status.HTTP_409_CONFLICT if isinstance(error, Conflict) else status.HTTP_400_BAD_REQUEST
        return Response({"detail": explain(error)}, code)
    for kind, detail in _EXCESSES.items():
        if isinstance(error, kind):
            return Response({"detail": detail}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, Http404) and str(error).endswith("matches the given query."):  # Django's, naming a model.
        error = Http404()
    return views.exception_handler(error, context)


def answer_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """An address that matches no route reaches no API view, and must still get the API's shape of error."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not found."}, status=status.HTTP_404_NOT_FOUND)
    return page_not_found(request, exception)


def answer_server_error(request: HttpRequest) -> HttpResponse:
    """Name an outage, wherever it struck: reading the session fails before any view is reached."""
    outage = find_outage(sys.exception())
    if outage is None:
        return server_error(request)
    headers = {"Retry-After": "5"}
    if request.path.startswith("/api/") or request.content_type == "application/json":
        return JsonResponse({"detail": outage.message}, status=outage.status, headers=headers)
    # Without the request, since its user would be read from the database.
    return HttpResponse(render_to_string("outage.html", {"outage": outage}), status=outage.status, headers=headers)


def _flatten(detail: object) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_flatten(problem)}" for field, problem in detail.items())
    return " ".join(map(_flatten, detail)) if isinstance(detail, list) else str(detail)
