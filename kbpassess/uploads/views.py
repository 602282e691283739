from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.errors import Refusal
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.material import select_documents
from kbpassess.evaluations.models import Membership, Role
from kbpassess.jobs.models import Job
from kbpassess.paging import paginate
from kbpassess.pool.models import Run
from kbpassess.pool.runs import revise_run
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
        "queries": evaluation.queries.count(),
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
    upload = receive_files(member, list(zip(paths, files, strict=True)), without_key=form.cleaned_data["without_key"])
    return redirect("upload", member.evaluation.name, upload.pk)


@require_role(Role.ADMIN, task=None)
def show_upload(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    upload = get_object_or_404(member.evaluation.uploads.select_related("job", "user"), pk=pk)
    ranking = member.evaluation.jobs.filter(kind="rank", state__in=Job.UNFINISHED).order_by("pk").first()
    working = upload.job if upload.job and upload.job.is_unfinished else ranking if upload.changes else None
    return render(request, "uploads/report.html", {"upload": upload, "working": working})


@require_role(Role.ADMIN, task=None)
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
