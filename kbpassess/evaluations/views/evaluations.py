from typing import cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role, select_memberships
from kbpassess.evaluations.creation import create_evaluation, may_create_evaluations
from kbpassess.evaluations.deletion import delete_evaluation, select_deleted, undo_deletion
from kbpassess.evaluations.forms import DeletionForm, EvaluationForm, SettingsForm
from kbpassess.evaluations.models import UNDO_PERIOD, Membership, Role


def list_evaluations(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    memberships = select_memberships(user).order_by("-evaluation__created_at")
    context = {"memberships": memberships, "deleted": select_deleted(user), "may_create": may_create_evaluations(user)}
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


@require_role(Role.ADMIN, task=None)
def confirm_deletion(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation, form = member.evaluation, DeletionForm(request.POST or None)
    if form.is_valid():
        try:
            delete_evaluation(evaluation, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error("typed_name", str(refusal))
        else:
            messages.success(request, f"{evaluation} is deleted. You can undo that below for {UNDO_PERIOD.days} days.")
            return redirect("home")
    context = {
        "form": form,
        "days": UNDO_PERIOD.days,
        "people": evaluation.members.count(),
        "actions": evaluation.actions.exclude(user=None).count(),
        "releases": evaluation.releases.count(),
    }
    return render(request, "evaluations/delete.html", context)


@require_POST
def bring_back(request: HttpRequest) -> HttpResponse:
    evaluation = undo_deletion(cast(User, request.user), name=request.POST.get("name", "").replace("\0", ""))
    messages.success(request, f"{evaluation} is back, as it was.")
    return redirect("home")
