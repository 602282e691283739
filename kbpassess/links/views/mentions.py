from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.clusters.state import is_all_nil
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.links.listing import PROPOSALS, STATES, describe_mentions, select_listed
from kbpassess.links.mentions import select_reviewed
from kbpassess.links.summary import find_working, list_missing, list_stopped, tally_links
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.runs import select_runs


class LinkFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, help_text="Search names, or give an id")
    state = forms.ChoiceField(
        choices=[("", "Any state"), *((key, label) for key, (label, _) in STATES.items())], required=False
    )
    proposal = forms.ChoiceField(
        choices=[("", "Any proposal"), *((key, label) for key, (label, _) in PROPOSALS.items())], required=False
    )


@require_role(Role.ASSESSOR, task=TaskType.LINKS)
def show_overview(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    context: dict[str, object] = {
        "working": find_working(evaluation),  # Read first, so that a job which ends in between is still polled for.
        "tally": tally_links(evaluation),
        "own": select_reviewed(evaluation).filter(action__user=member.user).count(),
    }
    if member.is_admin:
        context |= {
            "missing": list_missing(evaluation),
            "offers_all_nil": evaluation.base_id is None and not is_all_nil(evaluation),
            "stopped": list_stopped(evaluation),
            "runs": select_runs(evaluation).count(),
            "people": evaluation.members.count(),
        }
    return render(request, "links/overview.html", context)


@require_role(Role.ADMIN, task=TaskType.LINKS)
def list_links(request: HttpRequest, member: Membership) -> HttpResponse:
    form = LinkFilters(request.GET)
    filters = read_filters(form)
    page = paginate(request, select_listed(member.evaluation, filters))
    context = {"form": form, "filters": filters, "page": page, "rows": describe_mentions(member.evaluation, list(page))}
    return render(request, "links/list.html", context)
