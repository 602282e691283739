from typing import cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kbpassess.accounts.models import User
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.creation import create_evaluation, may_create_evaluations
from kbpassess.evaluations.forms import EvaluationForm, SettingsForm
from kbpassess.evaluations.models import Membership, Role


def list_evaluations(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    memberships = user.memberships.select_related("evaluation").order_by("-evaluation__created_at")
    context = {"memberships": memberships, "may_create": may_create_evaluations(user)}
    return render(request, "evaluations/list.html", context)


def add_evaluation(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if not may_create_evaluations(user):
        raise PermissionDenied
    form = EvaluationForm(request.POST or None)
    if form.is_valid():
        return redirect("files", create_evaluation(**form.cleaned_data, admin=user).name)
    return render(request, "evaluations/add.html", {"form": form})


@require_role(Role.ADMIN, task=None)
def edit_settings(request: HttpRequest, member: Membership) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=member.evaluation)
    if form.is_valid():
        # An import may be changing the other columns of this row.
        member.evaluation.save(update_fields=form.fields)
        messages.success(request, "Settings saved.")
        return redirect("settings", member.evaluation.name)
    return render(request, "evaluations/settings.html", {"form": form})
