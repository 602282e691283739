from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.jobs.queue import cancel_job, merge_parts, retry_job, select_listed_jobs
from kbpassess.paging import paginate


@require_role(Role.ADMIN, task=None)
def list_jobs(request: HttpRequest, member: Membership) -> HttpResponse:
    page = paginate(request, select_listed_jobs(member.evaluation))
    return render(request, "jobs/list.html", {"page": page, "jobs": [merge_parts(job) for job in page]})


@require_role(Role.ADMIN, task=None)
@require_POST
def cancel(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    cancel_job(get_object_or_404(member.evaluation.jobs, pk=pk))
    return redirect("jobs", member.evaluation.name)


@require_role(Role.ADMIN, task=None)
@require_POST
def retry(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    retry_job(get_object_or_404(member.evaluation.jobs, pk=pk))
    return redirect("jobs", member.evaluation.name)
