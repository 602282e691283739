from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kbpassess.audits.auditing import extend_audit, start_audit, stop_audit
from kbpassess.audits.progress import describe_progress
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Evaluation, Membership, Role
from kbpassess.jobs.queue import request_job

AUDIT_ACTIONS: dict[str, Callable[[Evaluation], object]] = {
    "start": start_audit,
    "extend": extend_audit,
    "stop": stop_audit,
    "update": partial(request_job, kind="estimate"),
}


@require_role(Role.ADMIN)
def show_progress(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    page = describe_progress(evaluation)
    is_unmeasured = page["tally"].total and "outlook" not in page and not page["job"]
    if is_unmeasured and not evaluation.layout.is_cold_start:
        page["job"] = request_job(evaluation, "estimate")
    return render(request, "audits/progress.html", page)


@require_role(Role.ADMIN)
@require_POST
def change_audit(request: HttpRequest, member: Membership) -> HttpResponse:
    action = AUDIT_ACTIONS.get(request.POST.get("do", ""))
    if action is None:
        raise Refusal("Choose what to do with the audit.")
    action(member.evaluation)
    return redirect("progress", member.evaluation.name)
