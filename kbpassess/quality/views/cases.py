from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from kbpassess.desk.kinds import find_kind, find_request
from kbpassess.desk.requests import ActionRequest
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Evaluation, Membership, Role
from kbpassess.paging import paginate, read_filters
from kbpassess.quality.cases import Case, Reason
from kbpassess.quality.dossiers import compile_dossier, list_options, open_item
from kbpassess.quality.listing import CaseRows, filter_cases, find_next_case, name_verdict
from kbpassess.quality.requests import REQUESTS
from kbpassess.quality.rulings import find_last_ruling

for_admins = require_role(Role.ADMIN, task=None)

_LINK_REASONS = (Reason.DISAGREEMENT, Reason.FLAG, Reason.DOUBT)
_DONE = {"rule": "Your ruling is recorded.", "uphold": "Upheld.", "reopen": "Sent back to be judged again."}


class CaseFilters(forms.Form):
    q = forms.CharField(label="Search", required=False)

    def __init__(self, request: HttpRequest, evaluation: Evaluation) -> None:
        super().__init__(request.GET)
        reasons = _LINK_REASONS if evaluation.is_linking else Reason
        self._offer("reason", "Any reason", [(reason.value, reason.label) for reason in reasons])
        if evaluation.is_linking:
            self.fields["q"].help_text = "Search mentions"
        else:
            self._offer("slot", "Any slot", evaluation.slots.order_by("name").values_list("name", "name"))
        people = evaluation.members.order_by("user__username").values_list("user__username", "user__username")
        self._offer("person", "Judged by anyone", people)

    def _offer(self, name: str, anything: str, choices: Any) -> None:
        self.fields[name] = forms.ChoiceField(choices=[("", anything), *choices], required=False)


@for_admins
def show_queue(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    form = CaseFilters(request, evaluation)
    filters = read_filters(form)
    page = paginate(request, CaseRows(evaluation, filter_cases(evaluation, filters)))
    rows = [(row, name_verdict(evaluation, row.verdict)) for row in page]
    context = {"form": form, "filters": urlencode(filters), "page": page, "rows": rows}
    return render(request, "quality/queue.html", context | _offer_undo(member))


@for_admins
def show_case(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    evaluation = member.evaluation
    task, case = open_item(member, pk)
    filters = read_filters(CaseFilters(request, evaluation))
    if request.method == "POST":
        if (how := request.POST.get("how", "")) in REQUESTS:
            _submit(member, REQUESTS[how](data=request.POST))
            messages.success(request, _DONE[how])
        return _go_on(evaluation, filters, case)
    card: Any = find_kind(evaluation).find_card(member, pk)
    dossier = compile_dossier(evaluation, task, case)
    context = {"card": card, "dossier": dossier, "filters": urlencode(filters)}
    if evaluation.is_linking:
        context["options"] = list_options(card, dossier.verdicts, request.GET.get("find", ""))
    template = "quality/mention.html" if evaluation.is_linking else "quality/response.html"
    return render(request, template, context | _offer_undo(member))


@for_admins
@require_POST
def undo_ruling(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    undo = find_request(evaluation, "undo")(data=request.POST)
    _submit(member, undo)
    messages.success(request, "Undone.")
    item = evaluation.actions.get(request_id=undo.validated_data["target"]).arguments.get("item")
    return _show(evaluation, read_filters(CaseFilters(request, evaluation)), item)


def _offer_undo(member: Membership) -> dict[str, Any]:
    return {"request_id": uuid4(), "undo_id": uuid4(), "last": find_last_ruling(member)}


def _submit(member: Membership, asked: ActionRequest) -> None:
    try:
        asked.submit(member)
    except ValidationError as error:
        raise Refusal(f"Nothing was recorded: the {next(iter(asked.errors))} is missing or not valid.") from error


def _go_on(evaluation: Evaluation, filters: dict[str, Any], case: Case) -> HttpResponse:
    following = find_next_case(evaluation, filters, case)
    return _show(evaluation, filters, following.item if following else None)


def _show(evaluation: Evaluation, filters: dict[str, Any], item: int | None) -> HttpResponse:
    if item is None:
        return redirect(reverse("adjudication", args=[evaluation.name], query=filters))
    return redirect(reverse("case", args=[evaluation.name, item], query=filters))
