from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kbpassess.assessment.cards import find_subject
from kbpassess.assessment.classes import select_classable
from kbpassess.assessment.kits import STATES, KitList, rank_kit
from kbpassess.assessment.second_pass import is_confirmed, sign_kit
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.material import load_names
from kbpassess.evaluations.models import Membership, Role
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.models import Kit
from kbpassess.work.leases import list_held_by_others, release_all


class KitFilters(forms.Form):
    q = forms.CharField(label="Search", required=False)
    state = forms.ChoiceField(choices=[("", "All kits"), *STATES.items()], required=False)


@require_role(Role.ASSESSOR)
def list_kits(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    release_all(member, Kit.KIND)
    form = KitFilters(request.GET)
    filters = read_filters(form)
    kits = KitList(member)
    page = paginate(request, kits.select(filters))
    summaries = kits.summarise(list(page))
    names = load_names(evaluation, (summary.kit.pair for summary in summaries))
    context = {
        "form": form,
        "filters": filters,
        "page": page,
        "rows": [(summary, *names[summary.kit.pair]) for summary in summaries],
        "awaiting": kits.awaiting,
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
    signature = sign_kit(kit, subject.unseen)
    right = select_classable(kit).exclude(pk__in=subject.unseen)
    cards = subject.make_cards(right.order_by("folded", "pk"), veiled=False)
    context = {
        "subject": subject,
        "columns": [(eclass, [c for c in cards if c.response.eclass == eclass.number]) for eclass in subject.classes],
        "unplaced": [card for card in cards if not card.response.eclass],
        "signature": signature,
        "is_confirmed": is_confirmed(kit, signature),
    }
    return render(request, "assessment/board.html", context)


@require_role(Role.ASSESSOR)
def open_next_board(request: HttpRequest, member: Membership) -> HttpResponse:
    held = list_held_by_others(member)
    if kit := next(iter(sorted(KitList(member).awaiting - set(held))), None):
        return redirect("board", member.evaluation.name, kit)
    messages.success(request, "No kit is waiting for you in the second pass.")
    return redirect("kits", member.evaluation.name)
