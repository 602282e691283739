from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.dashboard.drawing import draw_corrections, draw_throughput
from kbpassess.dashboard.reading import load_audit, load_coverage, load_dashboard, refresh_survey
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.paging import paginate


@require_role(Role.ADMIN, task=None)
def show_dashboard(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    job = refresh_survey(evaluation, is_polling="HX-Request" in request.headers)
    audit = load_audit(evaluation)
    dashboard = load_dashboard(evaluation, audit)
    context = audit | {"job": job, "dashboard": dashboard, "coverage": load_coverage(evaluation)}
    if dashboard and (throughput := dashboard.figures.throughput):
        context["throughput_chart"] = draw_throughput(throughput)
        if evaluation.is_linking:
            context["chart"] = draw_corrections(dashboard.figures.corrections)
    return render(request, "dashboard/dashboard.html", context)


@require_role(Role.ADMIN, task=None)
def show_coverage(request: HttpRequest, member: Membership) -> HttpResponse:
    tables = load_coverage(member.evaluation)
    division = asked if (asked := request.GET.get("by", "")) in tables else next(iter(tables), "")
    context = {"division": division, "page": paginate(request, tables.get(division, []))}
    return render(request, "dashboard/coverage.html", context)
