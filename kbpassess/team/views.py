from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer, ValidationError

from kbpassess.api.errors import explain
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, Sharing
from kbpassess.paging import paginate, read_filters
from kbpassess.team import checks, requests, returns, sharing
from kbpassess.team.subjects import find_subject

for_admins = require_role(Role.ADMIN, task=None)


class UnitFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, help_text="Search ids, names and people")
    unassigned = forms.BooleanField(label="Only unassigned", required=False)


@for_admins
def show_assignments(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation, form = member.evaluation, UnitFilters(request.GET)
    filters, units = read_filters(form), sharing.list_units(evaluation)
    names = evaluation.members.order_by("user__username").values_list("user__username", "role")
    context = {
        "subject": find_subject(evaluation),
        "policies": Sharing.choices,
        "people": [(name, role, sum(u.waiting for u in units if u.person == name)) for name, role in names],
        "unassigned": sum(unit.waiting for unit in units if not unit.person),
        "form": form,
        "has_units": bool(units),
        "page": paginate(request, sharing.filter_units(units, **filters)),
        "holds": sharing.list_holds(evaluation),
        "workers": returns.list_workers(evaluation),
        "returns": returns.list_returns(evaluation),
    }
    return render(request, "team/assignments.html", context)


@for_admins
@require_POST
def set_sharing(request: HttpRequest, member: Membership) -> HttpResponse:
    sharing.set_sharing(member.evaluation, **_read(request, requests.SharingChoice))
    return _report(request, member, "assignments", "Saved.")


@for_admins
@require_POST
def assign_units(request: HttpRequest, member: Membership) -> HttpResponse:
    if "units" not in request.POST:
        raise Refusal(f"Tick at least one {find_subject(member.evaluation).unit}.")
    given = _read(request, requests.NewAssignment)
    sharing.assign(member.evaluation, **given)
    return _report(request, member, "assignments", f"Assigned {len(given['units'])} to {given['person'] or 'nobody'}.")


@for_admins
@require_POST
def deal_units(request: HttpRequest, member: Membership) -> HttpResponse:
    count = sharing.deal_out(member.evaluation, people=request.POST.getlist("people"))
    return _report(request, member, "assignments", f"Dealt out {count}." if count else "Nothing was unassigned.")


@for_admins
@require_POST
def release_lease(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    sharing.release_hold(member.evaluation, pk)
    return _report(request, member, "assignments", "Released.")


@for_admins
@require_POST
def send_work_back(request: HttpRequest, member: Membership) -> HttpResponse:
    given = _read(request, requests.NewReturn)
    returns.send_work_back(member, **given)
    return _report(request, member, "assignments", f"The verdicts of {given['person']} were sent back for judging.")


@for_admins
@require_POST
def restore_work(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    returns.restore_work(member, pk)
    return _report(request, member, "assignments", "The verdicts count again.")


@for_admins
def show_checks(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation, subject = member.evaluation, find_subject(member.evaluation)
    if request.method == "POST":
        checks.set_plan(evaluation, **_read(request, requests.PlanChange))
        return _report(request, member, "checks", "Saved.")
    page = paginate(request, checks.list_checks(evaluation))
    rows = [(row, row.verdict and subject.word_label(evaluation, row.verdict)) for row in page]
    context = {"subject": subject, "plan": checks.describe_plan(evaluation), "page": page, "rows": rows}
    return render(request, "team/checks.html", context | {"most_rate": checks.MOST_CHECK_RATE})


@for_admins
@require_POST
def add_checks(request: HttpRequest, member: Membership) -> HttpResponse:
    if "items" in request.POST:
        checks.mark_checks(member.evaluation, **_read(request, requests.NewChecks))
        return _report(request, member, "checks", "It is now a hidden check.")
    count = checks.pick_checks(member.evaluation, **_read(request, requests.CheckPick))
    return _report(request, member, "checks", f"Hidden checks added: {count}.")


@for_admins
@require_POST
def remove_check(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    checks.unmark_check(member.evaluation, pk)
    return _report(request, member, "checks", "It is no longer a hidden check. Its answers still count.")


@require_role(Role.ASSESSOR, task=None)
def practise(request: HttpRequest, member: Membership) -> HttpResponse:
    screen = "review/queue.html" if member.evaluation.is_linking else "assessment/judge.html"
    return render(request, "team/practice.html", {"screen": screen, "is_practice": True})


def _read(request: HttpRequest, shape: type[Serializer]) -> dict[str, Any]:
    form = shape(data=request.POST)
    if not form.is_valid():
        raise Refusal(explain(ValidationError(form.errors)))
    return dict(form.validated_data)


def _report(request: HttpRequest, member: Membership, route: str, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(route, member.evaluation.name)
