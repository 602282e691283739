from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.accounts.credentials import make_password_path
from kbpassess.errors import Refusal
from kbpassess.evaluations import people
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.forms import AccountForm, InvitationForm, RoleForm
from kbpassess.evaluations.models import Membership, Role


@require_role(Role.ADMIN, task=None)
def list_people(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        path = people.invite(evaluation=evaluation, **form.cleaned_data)
        return _offer_link(request, member, path, f"Send this link to the new {form.cleaned_data['role']}.")
    context = {
        "form": form,
        "members": evaluation.members.select_related("user").order_by("role", "user__username"),
        "invitations": people.select_open_invitations(evaluation),
        "link": request.session.pop("link", None),
    }
    return render(request, "evaluations/people.html", context)


@require_role(Role.ADMIN, task=None)
@require_POST
def change_role(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    user = get_object_or_404(member.evaluation.members, pk=pk).user
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose assessor or admin.")
    people.set_role(evaluation=member.evaluation, user=user, **form.cleaned_data)
    messages.success(request, f"{user.username} is now an {form.cleaned_data['role']}.")
    return redirect("overview" if user == member.user else "people", member.evaluation.name)


@require_role(Role.ADMIN, task=None)
@require_POST
def remove_person(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    leaver = get_object_or_404(member.evaluation.members, pk=pk)
    people.remove_member(leaver)
    messages.success(request, f"{leaver.user.username} was removed. Their verdicts stay in the key.")
    return redirect("home") if leaver.user == member.user else redirect("people", member.evaluation.name)


@require_role(Role.ADMIN, task=None)
@require_POST
def reset_password(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    user = get_object_or_404(member.evaluation.members, pk=pk).user
    if not people.may_reset_password(admin=member.user, user=user):
        raise Refusal(
            f"{user.username} has access beyond your evaluations. The operator can reset it with `./run user`."
        )
    return _offer_link(request, member, make_password_path(user), f"This link sets a new password for {user.username}.")


@require_role(Role.ADMIN, task=None)
@require_POST
def revoke_invitation(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    member.evaluation.invitations.filter(pk=pk).delete()
    return redirect("people", member.evaluation.name)


@login_not_required
def open_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = people.find_invitation(secret)
    form = AccountForm(request.POST or None)
    if invitation and request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        try:
            people.accept_invitation(invitation=invitation, user=user)
        except Refusal:
            invitation = None
        else:
            auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("overview", invitation.evaluation.name) if invitation.evaluation else redirect("home")
    context = {"invitation": invitation, "form": form}
    return render(request, "evaluations/invitation.html", context, status=200 if invitation else 404)


def _offer_link(request: HttpRequest, member: Membership, path: str, purpose: str) -> HttpResponse:
    url = people.complete_link(request, path)
    request.session["link"] = {"url": url, "purpose": purpose}
    return redirect("people", member.evaluation.name)
