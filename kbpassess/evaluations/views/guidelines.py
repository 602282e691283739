from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kbpassess.errors import Conflict
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.forms import GuidelineForm
from kbpassess.evaluations.guidelines import list_changes, render_guidelines, revise_guidelines
from kbpassess.evaluations.models import Membership, Role


@require_role(Role.ASSESSOR, task=None)
def show_guidelines(request: HttpRequest, member: Membership, version: int | None = None) -> HttpResponse:
    versions = member.evaluation.guidelines.select_related("author")
    guideline = get_object_or_404(versions, version=version) if version else versions.latest("version")
    context = {
        "guideline": guideline,
        "html": render_guidelines(guideline),
        "changes": list_changes(guideline),
        "versions": versions.defer("text"),
        "slots": member.evaluation.slots.filter(asked=True).order_by("pk"),
    }
    return render(request, "evaluations/guidelines.html", context)


@require_role(Role.ADMIN, task=None)
def edit_guidelines(request: HttpRequest, member: Membership) -> HttpResponse:
    latest = member.evaluation.guidelines.latest("version")
    form = GuidelineForm(request.POST or None, initial={"text": latest.text, "based_on": latest.version})
    if form.is_valid():
        try:
            saved = revise_guidelines(member=member, **form.cleaned_data)
        except Conflict as conflict:
            messages.error(request, str(conflict))
            form = GuidelineForm(initial=form.cleaned_data | {"based_on": latest.version})
        else:
            messages.success(request, f"Saved as version {saved.version}.")
            return redirect("guidelines", member.evaluation.name)
    return render(request, "evaluations/edit_guidelines.html", {"form": form})
