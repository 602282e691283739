from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.clusters.choices import treat_all_as_nil
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.jobs.queue import request_job
from kbpassess.links import training
from kbpassess.links.basing import borrow_base, select_offered_bases
from kbpassess.links.linking import find_linker
from kbpassess.links.summary import find_working, list_stopped, tally_links
from linking.methods.catalogue import METHODS


@require_role(Role.ADMIN, task=TaskType.LINKS)
def show_linker(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    context = {
        "working": find_working(evaluation),  # Read first, so that a job which ends in between is still polled for.
        "stopped": list_stopped(evaluation),
        "linker": find_linker(evaluation),
        "methods": [(name, recipe.label, recipe.hint) for name, recipe in METHODS.items()],
        "tally": tally_links(evaluation),
        "bases": select_offered_bases(member),
    }
    return render(request, "links/linker.html", context)


@require_role(Role.ADMIN, task=TaskType.LINKS)
@require_POST
def choose_method(request: HttpRequest, member: Membership) -> HttpResponse:
    if (method := request.POST.get("method", "")) not in METHODS:
        raise Refusal("Choose one of the listed methods.")
    training.choose_method(member.evaluation, method)
    messages.success(request, f"The method is now: {METHODS[method].label}. Every decision is kept.")
    return redirect("linker", member.evaluation.name)


@require_role(Role.ADMIN, task=TaskType.LINKS)
@require_POST
def train(request: HttpRequest, member: Membership) -> HttpResponse:
    training.request_training(member.evaluation)
    return redirect("linker", member.evaluation.name)


@require_role(Role.ADMIN, task=TaskType.LINKS)
@require_POST
def diagnose(request: HttpRequest, member: Membership) -> HttpResponse:
    request_job(member.evaluation, "diagnose-links")
    return redirect("linker", member.evaluation.name)


@require_role(Role.ADMIN, task=TaskType.LINKS)
@require_POST
def choose_all_nil(request: HttpRequest, member: Membership) -> HttpResponse:
    treat_all_as_nil(member.evaluation)
    messages.success(request, "Every undecided mention counts as NIL until there is a knowledge base.")
    return redirect("overview", member.evaluation.name)


@require_role(Role.ADMIN, task=None)  # Choosing a base can be what makes an empty evaluation a linking one.
@require_POST
def choose_base(request: HttpRequest, member: Membership) -> HttpResponse:
    base = get_object_or_404(select_offered_bases(member), checksum=request.POST.get("base", "").replace("\0", ""))
    borrow_base(member.evaluation, base)
    messages.success(request, f"The knowledge base is now {base.label}. Every decision is kept.")
    return redirect("files", member.evaluation.name)
