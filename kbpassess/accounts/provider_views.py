"""Logging in through the OpenID Connect provider.

People leave for the provider by a link, because the content policy lets no form lead to another site. Nothing is
stored until they are back and confirm it in a form.
"""

import time
from collections.abc import Callable
from functools import wraps
from typing import cast

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme

from kbpassess.accounts.credentials import BACKEND
from kbpassess.accounts.models import Identity, User
from kbpassess.accounts.provider import Visitor, identify_visitor, send_to_provider
from kbpassess.errors import Refusal
from kbpassess.evaluations import people
from kbpassess.evaluations.forms import AccountForm

CONFIRM_SECONDS = 600
# A cookie, since the page to return to may be an invitation, whose secret must stay out of the session table.
_NEXT_COOKIE = "kbpassess_next"


class NameForm(forms.ModelForm):
    class Meta(AccountForm.Meta):
        pass

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("That name is taken. If the account is yours, log in with its password first.")
        return name


def _provider_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def page(request: HttpRequest, **arguments: str) -> HttpResponse:
        if not settings.OIDC_PROVIDER:
            raise Http404
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return render(request, "accounts/provider_refusal.html", {"refusal": refusal}, status=403)

    return page


@login_not_required
@_provider_page
def leave(request: HttpRequest) -> HttpResponse:
    response = send_to_provider(request, callback=people.complete_link(request, reverse("provider-callback")))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        _NEXT_COOKIE, _keep_local(request.GET.get("next")), secure=secure, httponly=True, samesite="Lax"
    )
    return response


@login_not_required
@_provider_page
def come_back(request: HttpRequest) -> HttpResponse:
    response = redirect(_admit(request, identify_visitor(request), _keep_local(request.COOKIES.get(_NEXT_COOKIE))))
    response.delete_cookie(_NEXT_COOKIE)
    return response


@_provider_page
def connect(request: HttpRequest) -> HttpResponse:
    visitor = _recall_visitor(request)
    if request.method != "POST":
        return render(request, "accounts/provider_connect.html", {"visitor": visitor})
    _tie(request, visitor, cast(User, request.user))
    messages.success(request, f"You can now log in as {visitor.name}.")
    return redirect("home")


@login_not_required
@_provider_page
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = people.find_invitation(secret)
    if invitation is None:
        return redirect("invitation", secret)
    visitor = _recall_visitor(request)
    form = NameForm(request.POST if request.method == "POST" else None, initial={"username": visitor.name})
    if not form.is_valid():
        context = {"visitor": visitor, "invitation": invitation, "form": form}
        return render(request, "accounts/provider_join.html", context)
    user = form.save(commit=False)
    user.set_unusable_password()
    with transaction.atomic():
        people.accept_invitation(invitation=invitation, user=user)
        _tie(request, visitor, user)
    auth.login(request, user, backend=BACKEND)
    return redirect("overview", invitation.evaluation.name) if invitation.evaluation else redirect("home")


def _admit(request: HttpRequest, visitor: Visitor, destination: str) -> str:
    """Log the visitor in, or hold them until they confirm. Return where they go next."""
    user = User.objects.filter(identities__issuer=visitor.issuer, identities__subject=visitor.subject).first()
    if user:
        if not user.is_active:
            raise Refusal("Your account is closed.")
        if request.user.is_authenticated and request.user != user:
            raise Refusal(f"{visitor.name} belongs to another account here. Log out first to use that one.")
        auth.login(request, user, backend=BACKEND)
        return destination
    if request.user.is_authenticated:
        confirmation = reverse("provider-connect")
    elif (match := is_valid_path(destination)) and match.url_name == "invitation":
        confirmation = reverse("provider-join", kwargs=match.kwargs)
    else:
        raise Refusal(
            f"{visitor.name} has no account here. Ask an admin for an invitation. If you have a password, log in with"
            " it and connect the two under Change password."
        )
    request.session.cycle_key()  # The session now opens an account, so it must not be one that somebody planted.
    request.session["visitor"] = [time.time() + CONFIRM_SECONDS, *visitor]
    return confirmation


def _recall_visitor(request: HttpRequest) -> Visitor:
    deadline, *fields = request.session.get("visitor", [0])
    if time.time() > deadline:
        raise Refusal("This attempt has expired. Start it again.")
    return Visitor(*fields)


def _tie(request: HttpRequest, visitor: Visitor, user: User) -> None:
    identity, _ = Identity.objects.get_or_create(
        issuer=visitor.issuer, subject=visitor.subject, defaults={"user": user}
    )
    if identity.user != user:
        raise Refusal(f"{visitor.name} has just been connected to another account.")
    del request.session["visitor"]


def _keep_local(path: str | None) -> str:
    return path if path and path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else reverse("home")
