from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.accounts.credentials import issue_token
from kbpassess.accounts.models import ApiToken, User


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["label"]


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
