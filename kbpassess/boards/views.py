from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kbpassess.boards.layout import COLUMNS, choose_shown
from kbpassess.boards.snippets import cut_snippets
from kbpassess.clusters.boards import find_clusters, load_board, select_names
from kbpassess.clusters.cards import find_card
from kbpassess.clusters.models import Name, Pair
from kbpassess.desk.history import select_own_verdicts
from kbpassess.evaluations.models import Membership
from kbpassess.jobs.models import Job
from kbpassess.paging import paginate, read_filters
from kbpassess.review.views import for_reviewers
from kbpassess.work.leases import list_held_by_others, release_all, select_held_by_others

CLASHES_SHOWN = 3

_AWAITING = Q(is_confirmed=False, size__gt=1)
STATES = {
    "awaiting": ("To be confirmed", _AWAITING),
    "clashing": ("With a clash", Q(clash_count__gt=0)),
    "confirmed": ("Confirmed", Q(is_confirmed=True)),
}


class NameFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, help_text="Search names, labels and ids")
    state = forms.ChoiceField(
        choices=[("", "All names"), *((state, label) for state, (label, _) in STATES.items())], required=False
    )


@for_reviewers
def list_names(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    release_all(member, Name.KIND)
    form = NameFilters(request.GET)
    filters = read_filters(form)
    # Read first, so that a job which ends in between is still polled for.
    job = evaluation.jobs.filter(kind="cluster").order_by("pk").last()
    names = select_names(evaluation, filters.get("q", ""))
    context = {
        "form": form,
        "filters": filters,
        "job": job if job and job.state != Job.State.DONE else None,
        "page": paginate(request, names.filter(STATES[filters["state"]][1]) if "state" in filters else names),
        "awaiting": select_names(evaluation).filter(_AWAITING).count(),
        "held": list_held_by_others(member),
    }
    return render(request, "boards/names.html", context)


@for_reviewers
def open_next_name(request: HttpRequest, member: Membership) -> HttpResponse:
    held = select_held_by_others(member.evaluation, member.user_id)
    if name := select_names(member.evaluation).filter(_AWAITING).exclude(pk__in=held).first():
        return redirect("name-board", member.evaluation.name, name.pk)
    messages.success(request, "No name is waiting for you to confirm it.")
    return redirect("names", member.evaluation.name)


@for_reviewers
def show_board(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    board = load_board(member.evaluation, pk)
    release_all(member, Name.KIND, keep=pk)
    columns = choose_shown(board.clusters, more=request.GET.getlist("more"), moved=set(request.GET.getlist("moved")))
    clashes = board.clashes[:CLASHES_SHOWN]
    mentions = [shown.mention for column in columns for shown, _ in column.members]
    mentions += [board.mentions[end] for clash in clashes for said in clash.statements for end in said.tie[:2]]
    context = {
        "board": board,
        "size": sum(len(cluster.members) for cluster in board.clusters),
        "columns": columns,
        "hidden": len(board.clusters) - len(columns),
        "all_columns": COLUMNS,
        "clashes": clashes,
        "snippets": cut_snippets(member.evaluation, mentions),
    }
    return render(request, "boards/board.html", context)


@for_reviewers
def search_clusters(request: HttpRequest, member: Membership) -> HttpResponse:
    matches = find_clusters(member.evaluation, request.GET.get("q", ""))
    found = [cluster for cluster in matches if cluster.id != request.GET.get("for")]
    snippets = cut_snippets(member.evaluation, [cluster.example for cluster in found])
    return render(request, "boards/results.html", {"found": found, "snippets": snippets})


@for_reviewers
def ask_pairs(request: HttpRequest, member: Membership) -> HttpResponse:
    release_all(member, Name.KIND)
    asked = member.evaluation.tasks.filter(kind=Pair.KIND, active=True)
    return render(request, "boards/pairs.html", {"judged": select_own_verdicts(member, asked).count()})


@for_reviewers
def show_documents(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    return render(request, "boards/sides.html", {"card": find_card(member, pk), "whole": True})
