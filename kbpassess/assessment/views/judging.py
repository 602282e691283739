from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.assessment.additions import list_asked_slots
from kbpassess.assessment.cards import find_card
from kbpassess.assessment.descriptions import describe_decision
from kbpassess.assessment.history import select_history
from kbpassess.assessment.passages import excerpt_documents
from kbpassess.desk.history import list_events, select_own_verdicts
from kbpassess.desk.pages import find_way_back
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.hops import name_responses
from kbpassess.pool.models import VERDICT_LABELS, Kit, Run
from kbpassess.work.blinds import lift_veil, veil
from kbpassess.work.leases import release_all


class HistoryFilters(forms.Form):
    q = forms.CharField(label="Search", required=False)
    verdict = forms.ChoiceField(choices=[("", "Any verdict"), *VERDICT_LABELS.items()], required=False)


@require_role(Role.ASSESSOR)
def judge_queue(request: HttpRequest, member: Membership) -> HttpResponse:
    release_all(member, Kit.KIND)
    return render(request, "assessment/judge.html", {"judged": select_own_verdicts(member).count()})


@require_role(Role.ASSESSOR)
def judge_item(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    lift_veil(member, pk)
    card = find_card(member, pk)
    context = {"card": card, "back": find_way_back(request, member.evaluation, "history")}
    if member.is_admin:
        lines = card.response.lines.filter(run__state=Run.State.CURRENT).select_related("run")
        context |= {"lines": lines.order_by("run__name"), "events": list_events(card.response, describe_decision)}
    return render(request, "assessment/item.html", context)


@require_role(Role.ASSESSOR)
def show_evidence(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    return render(request, "assessment/evidence.html", {"card": find_card(member, pk)})


@require_role(Role.ASSESSOR)
def show_document(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    card = find_card(member, pk)
    context = {
        "card": card,
        "excerpts": excerpt_documents(card.evidence, card.texts, whole=True),
        "slots": list_asked_slots(member.evaluation, card.query, card.subject.kit),
    }
    return render(request, "assessment/document.html", context)


@require_role(Role.ASSESSOR)
def show_history(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    form = HistoryFilters(request.GET)
    filters = read_filters(form)
    page = paginate(request, select_history(member, filters))
    veil(member, [decision.task.response for decision in page])
    names = name_responses(evaluation, (decision.task.response for decision in page))
    rows = [
        (
            decision,
            decision.task.response,
            *names[decision.task_id],
            VERDICT_LABELS[decision.value["label"]],
        )
        for decision in page
    ]
    return render(request, "assessment/history.html", {"form": form, "filters": filters, "page": page, "rows": rows})
