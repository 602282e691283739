from collections.abc import Callable
from typing import Any

from django.contrib.auth import middleware as auth
from django.http import Http404, HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def add_page_policies(get_response: View) -> View:
    """Let a page load and run only what this site serves, and keep documents out of every cache."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def refuse_nul_paths(get_response: View) -> View:
    """Nothing has a NUL in its name, and PostgreSQL fails when it is asked for one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path:
            raise Http404
        return get_response(request)

    return middleware


class LoginRequiredMiddleware(auth.LoginRequiredMiddleware):
    """Django's own reads the session and the user even for a view that checks credentials itself, as the API's do."""

    def process_view(self, request: HttpRequest, view_func: Any, *arguments: Any) -> Any:
        return (
            super().process_view(request, view_func, *arguments) if getattr(view_func, "login_required", True) else None
        )
