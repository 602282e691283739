from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kbpassess.assessment.cards import find_subject
from kbpassess.assessment.classes import select_classable
from kbpassess.assessment.kits import rank_kit, summarise_kits
from kbpassess.assessment.second_pass import CONFIRMED, list_awaiting, sign_kit
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.material import load_names
from kbpassess.evaluations.models import Membership, Role
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.models import Kit
from kbpassess.pool.responses import match_search
from kbpassess.work.leases import list_held_by_others, release_all


class KitFilters(forms.Form):
    q = forms.CharField(label="Search", required=False)
    state = forms.ChoiceField(
        choices=[("", "All kits"), ("open", "With unjudged responses"), ("awaiting", "Awaiting the second pass")],
        required=False,
    )


@require_role(Role.ASSESSOR)
def list_kits(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    release_all(member, Kit.KIND)
    form = KitFilters(request.GET)
    filters = read_filters(form)
    awaiting = set(list_awaiting(evaluation))
    rows = summarise_kits(evaluation, match_search(evaluation, filters["q"]) if "q" in filters else Q())
    if state := filters.get("state"):
        rows = [row for row in rows if (row["unjudged"] if state == "open" else row["kit"] in awaiting)]
    page = paginate(request, rows)
    kits = Kit.objects.in_bulk([row["kit"] for row in page])
    names = load_names(evaluation, (kit.pair for kit in kits.values()))
    for row in page:
        row["entity"], row["slot"] = names[kits[row["kit"]].pair]
        row["hop"] = kits[row["kit"]].hop
        row["judged"] = row["total"] - row["unjudged"]
    context = {
        "form": form,
        "filters": filters,
        "page": page,
        "awaiting": awaiting,
        "held": list_held_by_others(member),
    }
    return render(request, "assessment/kits.html", context)


@require_role(Role.ASSESSOR)
def show_kit(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    subject = find_subject(member, pk)
    release_all(member, Kit.KIND, keep=pk)
    context = {
        "subject": subject,
        "cards": subject.make_cards(rank_kit(subject.kit)),
        "classes": subject.classes,
        "held": list_held_by_others(member),
    }
    return render(request, "assessment/kit.html", context)


@require_role(Role.ASSESSOR)
def show_board(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    subject = find_subject(member, pk)
    kit = subject.kit
    release_all(member, Kit.KIND, keep=pk)
    # Signed before it is read: if the kit changes in between, confirming is refused rather than given blind.
    signature = sign_kit(kit)
    right = select_classable(kit).exclude(pk__in=subject.unseen)
    cards = subject.make_cards(right.order_by("folded", "pk"), veiled=False)
    context = {
        "subject": subject,
        "columns": [(eclass, [c for c in cards if c.response.eclass == eclass.number]) for eclass in subject.classes],
        "unplaced": [card for card in cards if not card.response.eclass],
        "signature": signature,
        "is_confirmed": kit.outcome.get(CONFIRMED) == signature,
    }
    return render(request, "assessment/board.html", context)


@require_role(Role.ASSESSOR)
def open_next_board(request: HttpRequest, member: Membership) -> HttpResponse:
    held = list_held_by_others(member)
    if kit := next((kit for kit in list_awaiting(member.evaluation) if kit not in held), None):
        return redirect("board", member.evaluation.name, kit)
    messages.success(request, "No kit is waiting for you in the second pass.")
    return redirect("kits", member.evaluation.name)
