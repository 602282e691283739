"""The interactive reference."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.middleware import CONTENT_POLICY


def show_reference(request: HttpRequest) -> HttpResponse:
    response = render(request, "api/docs.html")
    # Swagger UI's style sheet has its icons inside it.
    response["Content-Security-Policy"] = f"{CONTENT_POLICY}; img-src 'self' data:"
    return response
