from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.replays.storing import request_experiment
from kbpassess.reports.summary import tally_pool
from validation.strategies.catalogue import DEFAULT, STRATEGIES

_KIND_OF_FILE = {"effort.tsv": "replay", "curves.svg": "replay", "verdicts.tsv": "validate", "merged.tsv": "validate"}


class ReplayForm(forms.Form):
    strategies = forms.MultipleChoiceField(
        choices=[(name, recipe.label) for name, recipe in STRATEGIES.items()],
        initial=[DEFAULT, "maxmean", "votes", "random"],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one strategy."},
    )
    audit = forms.BooleanField(label="Mix in an audit", required=False)


class ValidationForm(forms.Form):
    strategy = forms.ChoiceField(
        label="Validator",
        choices=[(name, recipe.label) for name, recipe in STRATEGIES.items() if not recipe.is_oracle],
        initial=DEFAULT,
        help_text="It sees the runs and documents, but none of this evaluation’s verdicts.",
    )


@require_role(Role.ADMIN)
def show_replay(request: HttpRequest, member: Membership) -> HttpResponse:
    return _show_experiment(request, member, "replay", ReplayForm, "replays/replay.html")


@require_role(Role.ADMIN)
def show_validation(request: HttpRequest, member: Membership) -> HttpResponse:
    return _show_experiment(request, member, "validate", ValidationForm, "replays/validation.html")


@require_role(Role.ADMIN)
def download(request: HttpRequest, member: Membership, file: str) -> HttpResponse:
    files = get_object_or_404(member.evaluation.experiments, kind=_KIND_OF_FILE.get(file, "")).files
    if file not in files:
        raise Http404
    return HttpResponse(
        files[file],
        content_type="image/svg+xml" if file.endswith(".svg") else "text/plain; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=file)},
    )


def _show_experiment(
    request: HttpRequest, member: Membership, kind: str, form_class: type[forms.Form], template: str
) -> HttpResponse:
    evaluation = member.evaluation
    # The job is read first: were it to end between the two reads, the page would stop polling with an old result.
    job = evaluation.jobs.filter(kind=kind).order_by("pk").last()
    experiment = evaluation.experiments.filter(kind=kind).defer("files").first()
    last_options = experiment.options if experiment else {}
    form = form_class(request.POST if request.method == "POST" else None, initial=last_options)
    if form.is_valid():
        request_experiment(evaluation, kind, form.cleaned_data)
        return redirect(request.path)
    context = {
        "form": form,
        "job": job,
        "experiment": experiment,
        "result": experiment and experiment.result,
        "tally": tally_pool(evaluation),
    }
    return render(request, template, context)
