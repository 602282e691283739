"""The one check that every route under an evaluation goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from kbpassess.accounts.models import User
from kbpassess.compiled import compiled
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Membership, Role, TaskType

P = ParamSpec("P")
View = Callable[..., HttpResponseBase]
MemberView = Callable[Concatenate[HttpRequest, Membership, P], HttpResponseBase]


def find_member(user: User | AnonymousUser, name: str) -> Membership:
    """Return the user's membership. To anyone else the evaluation does not exist."""
    for member in _read_members(user.pk, name) if user.pk else []:
        return member
    raise Http404("No Membership matches the given query.")


def select_memberships(user: User | AnonymousUser) -> QuerySet[Membership]:
    return _select_open().filter(user=user.pk)


def _select_open() -> QuerySet[Membership]:
    """A deleted evaluation keeps its members, for the undo, and is open to none of them."""
    return Membership.objects.filter(evaluation__deleted_at=None).select_related("evaluation")


@compiled
def _read_members(user: int, name: str) -> QuerySet[Membership]:
    return _select_open().filter(user=user, evaluation__name=name).select_related("user")


def require_role(role: Role, *, task: str | None = TaskType.SLOTS) -> Callable[[MemberView[P]], View]:
    """Hand a view the caller's membership in place of the evaluation's name. Admins hold both roles.

    The view exists only in evaluations of `task`, or in all if that is None. An empty one passes for slot filling.
    A form that the view refuses returns to its page with the reason.
    """

    def decorate(view: MemberView[P]) -> View:
        @wraps(view)
        def checked(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
            member = _identify(request, name)
            if role == Role.ADMIN and not member.is_admin:
                raise PermissionDenied
            if task not in (None, member.evaluation.task or TaskType.SLOTS):
                raise Http404
            try:
                return view(request, member, **arguments)  # type: ignore[call-arg]
            except Refusal as refusal:
                messages.error(request, str(refusal))
                page = request.headers.get("Referer", "") if request.method == "POST" else ""
                is_ours = url_has_allowed_host_and_scheme(page, {request.get_host()})
                return redirect(page) if is_ours else redirect("overview", name)

        return checked

    return decorate


def split_by_task(*, slots: View, links: View) -> View:
    """Serve one address with a view for each task."""

    def choose(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
        return (links if _identify(request, name).evaluation.is_linking else slots)(request, name, **arguments)

    return choose


def expose_member(request: HttpRequest) -> dict[str, object]:
    """Give templates the `member` and `evaluation` that the access check found."""
    member = getattr(request, "member", None)
    return {"member": member, "evaluation": member.evaluation} if member else {}


def _identify(request: HttpRequest, name: str) -> Membership:
    member: Membership = getattr(request, "member", None) or find_member(request.user, name)
    request.member = member  # type: ignore[attr-defined]
    return member
