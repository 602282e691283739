from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.links.summary import count_clashes, tally_links


@require_role(Role.ADMIN, task=TaskType.LINKS)
def show_export(request: HttpRequest, member: Membership) -> HttpResponse:
    context = {"tally": tally_links(member.evaluation), "clashes": count_clashes(member.evaluation)}
    return render(request, "links/export.html", context)
