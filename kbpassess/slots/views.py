from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.slots import editing
from kbpassess.slots.forms import PresetForm, SlotForm
from kbpassess.slots.listing import count_responses, list_awaiting, send_table
from kbpassess.wording import count


@require_role(Role.ADMIN)
def list_slots(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    counts = count_responses(evaluation)
    context = {
        "slots": [(slot, counts.get(slot.name, 0)) for slot in evaluation.slots.order_by("-asked", "pk")],
        "awaiting": list_awaiting(evaluation),
        "has_listed_pairs": evaluation.listed_pairs.exists(),
        "preset": PresetForm(),
    }
    return render(request, "slots/list.html", context)


@require_role(Role.ADMIN)
def edit_slot(request: HttpRequest, member: Membership, pk: int | None = None) -> HttpResponse:
    evaluation = member.evaluation
    slot = None if pk is None else get_object_or_404(evaluation.slots, pk=pk)
    responses = count_responses(evaluation).get(slot.name, 0) if slot else 0
    form = SlotForm(request.POST or None, initial=model_to_dict(slot) if slot else None)
    if responses:
        form.fields["name"].widget.attrs["readonly"] = True
        form.fields["name"].help_text = "The slot has responses, so it cannot be renamed or deleted."
    if form.is_valid():
        try:
            saved = editing.save_slot(evaluation, form.cleaned_data, pk=pk)
        except Refusal as refusal:  # Shown here, so that what was typed is kept.
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Saved {saved.name}.")
            return redirect("slots", evaluation.name)
    return render(request, "slots/edit.html", {"form": form, "slot": slot, "responses": responses})


@require_role(Role.ADMIN)
@require_POST
def delete_slot(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    slot = get_object_or_404(member.evaluation.slots, pk=pk)
    editing.delete_slot(member.evaluation, pk)
    messages.success(request, f"Deleted {slot.name}.")
    return redirect("slots", member.evaluation.name)


@require_role(Role.ADMIN)
@require_POST
def adopt_slots(request: HttpRequest, member: Membership) -> HttpResponse:
    adopted = editing.adopt_slots(member.evaluation, request.POST.getlist("name") or None)
    messages.success(request, f"Adopted {count(len(adopted), 'slot')}. Claims are guessed from names, so check them.")
    return redirect("slots", member.evaluation.name)


@require_role(Role.ADMIN)
@require_POST
def load_preset(request: HttpRequest, member: Membership) -> HttpResponse:
    form = PresetForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose one of the years that are offered.")
    added = editing.load_preset(member.evaluation, form.cleaned_data["year"])
    messages.success(request, f"Added {count(len(added), 'slot')} of TAC KBP {form.cleaned_data['year']}.")
    return redirect("slots", member.evaluation.name)


@require_role(Role.ADMIN)
def download_slots(request: HttpRequest, member: Membership) -> HttpResponse:
    return send_table(member.evaluation)
