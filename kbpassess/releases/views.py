from collections import Counter

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.models import VERDICT_LABELS
from kbpassess.quality.cases import count_disputed
from kbpassess.releases.differences import Change
from kbpassess.releases.freezing import make_release
from kbpassess.releases.reading import compare_releases, select_releases, send_file
from kbpassess.reports.summary import tally_pool

_CHANGES = {
    Change.ADDED: "Added",
    Change.REMOVED: "Removed",
    Change.VERDICT: "Changed verdict",
    Change.CLASS: "Changed class",
}
_LINK_CHANGES = _CHANGES | {Change.VERDICT: "Changed link or type", Change.CLASS: "Changed NIL cluster"}


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=60, widget=forms.TextInput({"placeholder": "Such as v1.0"}))
    note = forms.CharField(label="Note (optional)", max_length=300, required=False)
    accept_disagreements = forms.BooleanField(required=False)


class ComparisonForm(forms.Form):
    def offer(self, names: list[str], changes: dict[Change, str]) -> None:
        choices = {
            "old": ("From", [(name, f"From {name}") for name in names]),
            "new": ("To", [("", "to the present key"), *((name, f"to {name}") for name in names)]),
            "change": ("Change", [("", "Any change"), *changes.items()]),
        }
        for field, (label, options) in choices.items():
            self.fields[field] = forms.ChoiceField(label=label, choices=options, required=False)


@require_role(Role.ADMIN, task=None)
def list_releases(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    form = ReleaseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            release = make_release(member, **form.cleaned_data)
        except Refusal as refusal:  # Shown on the form, so that what was typed stays.
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Released {release.name}.")
            return redirect("releases", evaluation.name)
    page = paginate(request, select_releases(evaluation))
    unjudged = 0 if evaluation.is_linking else tally_pool(evaluation).unjudged
    context = {"form": form, "page": page, "disagreements": count_disputed(evaluation), "unjudged": unjudged}
    return render(request, "releases/list.html", context)


@require_role(Role.ADMIN, task=None)
def show_changes(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    if not (names := list(evaluation.releases.order_by("-pk").values_list("name", flat=True))):
        return render(request, "releases/changes.html")
    form, labels = ComparisonForm(request.GET), _LINK_CHANGES if evaluation.is_linking else _CHANGES
    form.offer(names, labels)
    chosen = read_filters(form)
    differences = compare_releases(evaluation, old=chosen.get("old", names[0]), new=chosen.get("new", ""))
    counts = Counter(difference.change for difference in differences)
    listed = [(labels[d.change], d) for d in differences if chosen.get("change") in (None, d.change)]
    context = {"form": form, "counts": [(labels[c], counts[c]) for c in labels], "page": paginate(request, listed)}
    return render(request, "releases/changes.html", context | {"verdicts": VERDICT_LABELS})


@require_role(Role.ADMIN, task=None)
def download(request: HttpRequest, member: Membership, pk: int, file: str) -> HttpResponse:
    return send_file(member.evaluation, pk, file)
