from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from kbpassess.accounts.credentials import BACKEND, issue_token, revoke_other_ways_in
from kbpassess.accounts.models import ApiToken, User


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["label"]


class SetPasswordView(PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    @transaction.atomic
    def form_valid(self, form: SetPasswordForm) -> HttpResponse:
        revoke_other_ways_in(form.user)
        return super().form_valid(form)


def list_tokens(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        # Shown in this very reply: to carry it over a redirect would leave it in the session table.
        form, secret = TokenForm(), issue_token(user, **form.cleaned_data)
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(cast(User, request.user).tokens, pk=pk).delete()
    messages.success(request, "The token was revoked.")
    return redirect("tokens")
