from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.jobs.models import Job
from kbpassess.quality.figures import JOB, read_figures
from kbpassess.quality.records import STEP, read_record


@require_role(Role.ADMIN, task=None)
def show_agreement(request: HttpRequest, member: Membership) -> HttpResponse:
    context = _gather(request, member)
    overall, groups, pairs = context["figures"].agreement
    chosen = next((row for row in [*groups, *pairs] if row.name == request.GET.get("of")), overall)
    return render(request, "quality/agreement.html", context | {"chosen": chosen})


@require_role(Role.ADMIN, task=None)
def show_assessors(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "quality/assessors.html", _gather(request, member))


@require_role(Role.ASSESSOR, task=None)
def show_record(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "quality/record.html", {"record": read_record(member), "step": STEP})


def _gather(request: HttpRequest, member: Membership) -> dict[str, Any]:
    # While people judge, a page that polls would ask for new figures for ever.
    figures = read_figures(member.evaluation, refresh=not request.headers.get("HX-Request"))
    job = member.evaluation.jobs.filter(kind=JOB, state__in=Job.UNFINISHED).order_by("pk").first()
    return {"figures": figures, "job": job}
