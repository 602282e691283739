from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.material import select_documents
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.jobs.models import Job
from kbpassess.links.basing import select_offered_bases
from kbpassess.links.mentions import select_tasks
from kbpassess.links.runs import withdraw_run
from kbpassess.links.summary import find_working, list_missing, list_stopped
from kbpassess.paging import paginate
from kbpassess.pool.models import Run
from kbpassess.pool.runs import revise_run
from kbpassess.reports.summary import tally_pool
from kbpassess.uploads.models import Upload
from kbpassess.uploads.receiving import receive_files


class UploadForm(forms.Form):
    without_key = forms.BooleanField(required=False)
    paths = forms.CharField(required=False, help_text="A line for each file: browsers send only its last part.")


class RunForm(forms.Form):
    team = forms.CharField(max_length=200)
    withdrawn = forms.BooleanField(required=False)


@require_role(Role.ADMIN, task=None)
def list_files(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    context = {
        "runs": evaluation.runs.filter(state__in=Run.LISTED).order_by("name"),
        "page": paginate(request, evaluation.uploads.select_related("job", "user").order_by("-pk")),
        "queries": (select_tasks(evaluation) if evaluation.is_linking else evaluation.queries).count(),
        "missing": list_missing(evaluation) if evaluation.is_linking else [],
        "bases": [] if evaluation.task == TaskType.SLOTS else select_offered_bases(member),
        "documents": select_documents(evaluation).count(),
        "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "max_bytes": settings.UPLOAD_MAX_BYTES,
    }
    return render(request, "uploads/files.html", context)


@require_role(Role.ADMIN, task=None)
@require_POST
def upload_files(request: HttpRequest, member: Membership) -> HttpResponse:
    form, files = UploadForm(request.POST), request.FILES.getlist("files")
    if not files or not form.is_valid():
        raise Refusal("Choose at least one file.")
    paths = form.cleaned_data["paths"].splitlines()
    if len(paths) != len(files):
        paths = [file.name for file in files]
    upload = receive_files(
        member,
        list(zip(paths, files, strict=True)),
        without_key=form.cleaned_data["without_key"],
        preview=Upload.Preview.ALWAYS,
    )
    return redirect("upload", member.evaluation.name, upload.pk)


@require_role(Role.ADMIN, task=None)
def show_upload(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    evaluation = member.evaluation
    upload = get_object_or_404(evaluation.uploads.select_related("job", "user"), pk=pk)
    if upload.state == Upload.State.PREVIEW:
        address = reverse("map-columns", args=[evaluation.name, pk])
        return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)
    evaluation.refresh_from_db(fields=["task", "base"])  # The import may have been published since the access check.
    context: dict[str, object] = {"upload": upload}
    if upload.job and upload.job.is_unfinished:
        context["working"] = upload.job
    elif upload.changes and evaluation.is_linking:
        context["working"] = find_working(evaluation)
        context |= {"missing": list_missing(evaluation), "stopped": list_stopped(evaluation)}
    elif upload.changes:
        context["working"] = evaluation.jobs.filter(kind="rank", state__in=Job.UNFINISHED).order_by("pk").first()
        context["tally"] = None if context["working"] else tally_pool(evaluation)
    return render(request, "uploads/report.html", context)


@require_role(Role.ADMIN)
@require_POST
def edit_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    run = get_object_or_404(member.evaluation.runs, pk=pk, state__in=Run.LISTED)
    form = RunForm(request.POST)
    if not form.is_valid():
        raise Refusal("A run needs a team name of up to 200 characters.")
    revise_run(run, **form.cleaned_data)
    place = "withdrawn" if form.cleaned_data["withdrawn"] else f"in the pool, in team {form.cleaned_data['team']}"
    messages.success(request, f"{run.name} is {place}. Every judgment is kept.")
    return redirect("files", member.evaluation.name)


@require_role(Role.ADMIN, task=TaskType.LINKS)
@require_POST
def edit_link_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    run = get_object_or_404(member.evaluation.runs, pk=pk, state__in=Run.LISTED)
    withdrawn = bool(request.POST.get("withdrawn"))
    withdraw_run(run, withdrawn=withdrawn)
    messages.success(request, f"{run.name} is {'withdrawn' if withdrawn else 'restored'}. Every decision is kept.")
    return redirect("files", member.evaluation.name)
