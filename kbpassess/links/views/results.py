from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.links.summary import count_clashes, describe_disputes, tally_links


@require_role(Role.ADMIN, task=TaskType.LINKS)
def show_export(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    context = {
        "tally": tally_links(evaluation),
        "clashes": count_clashes(evaluation),
        "disputes": describe_disputes(evaluation),
    }
    return render(request, "links/export.html", context)
