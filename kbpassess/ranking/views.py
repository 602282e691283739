from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.jobs.models import Job
from kbpassess.ranking.figures import draw_calibration, scale_bars
from kbpassess.ranking.forms import OPTIONS, PolicyForm
from kbpassess.ranking.policy import find_policy, revise_policy
from kbpassess.ranking.training import request_training, restore_shipped_weights, select_sources


@require_role(Role.ADMIN)
def show_model(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    # Read before the results, so that a job which ends in between is still polled for.
    working = evaluation.jobs.filter(kind__in=["train", "rank"], state__in=Job.UNFINISHED).order_by("pk").first()
    latest = (evaluation.jobs.filter(kind=kind).order_by("pk").last() for kind in ("train", "rank"))
    versions = list(evaluation.rankings.order_by("-version"))
    policy = find_policy(evaluation)
    context: dict[str, object] = {
        "working": working,
        "failures": [job for job in latest if job and job.state == Job.State.FAILED],
        "policy": policy,
        "trained_on": list(policy.training.sources.all()) if policy.training else [],
        "options": OPTIONS,
        "sources": select_sources(evaluation, member.user),
        "versions": versions,
    }
    if versions:
        ranking = versions[0]
        context |= {
            "ranking": ranking,
            "calibration": draw_calibration(ranking.calibration),
            "bars": scale_bars(ranking.features),
        }
    return render(request, "ranking/model.html", context)


@require_role(Role.ADMIN)
@require_POST
def choose_order(request: HttpRequest, member: Membership) -> HttpResponse:
    form = PolicyForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose one of the listed strategies, and one of the aims.")
    revise_policy(member.evaluation, **form.cleaned_data)
    messages.success(request, "Saved. The queue follows once the pool has been ranked again.")
    return redirect("model", member.evaluation.name)


@require_role(Role.ADMIN)
@require_POST
def train(request: HttpRequest, member: Membership) -> HttpResponse:
    request_training(member, request.POST.getlist("sources"))
    return redirect("model", member.evaluation.name)


@require_role(Role.ADMIN)
@require_POST
def restore_weights(request: HttpRequest, member: Membership) -> HttpResponse:
    restore_shipped_weights(member.evaluation)
    return redirect("model", member.evaluation.name)
