from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.jobs.models import Job
from kbpassess.links.linking import find_linker
from kbpassess.links.scores import refresh_scores
from kbpassess.links.summary import count_clashes, tally_links
from kbpassess.paging import read_filters

_MEASURES = {
    "micro_accuracy": "Accuracy",
    "macro_accuracy": "Accuracy, each entity counting once",
    "strong_link_match": "Links to entries",
    "strong_nil_match": "NILs",
    "strong_all_match": "Links and NILs",
    "strong_mention_match": "Mentions answered",
    "strong_typed_mention_match": "Types",
    "strong_typed_link_match": "Links to entries, with types",
    "strong_typed_nil_match": "NILs, with types",
    "strong_typed_all_match": "Links and NILs, with types",
    "entity_match": "Entries named in each document",
    "b_cubed": "Clusters by B-cubed",
    "b_cubed_plus": "Clusters and links by B-cubed+",
    "mention_ceaf": "Clusters by CEAF",
    "typed_mention_ceaf": "Clusters and types by CEAF",
    "mention_ceaf_plus": "Clusters and links by CEAF",
    "typed_mention_ceaf_plus": "Clusters, links and types by CEAF",
}


class MeasureForm(forms.Form):
    measure = forms.ChoiceField(choices=[(k, f"{label} ({k})") for k, label in _MEASURES.items()], required=False)


@require_role(Role.ADMIN, task=TaskType.LINKS)
def show_scores(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    if not request.headers.get("HX-Request"):  # While people decide, a polling page would ask for ever.
        refresh_scores(evaluation)
    job = evaluation.jobs.filter(kind="score-links").exclude(state=Job.State.DONE).order_by("pk").last()
    form, scores = MeasureForm(request.GET), find_linker(evaluation).scores
    chosen = read_filters(form).get("measure", "micro_accuracy")
    context = {
        "form": form,
        "job": job,
        "scores": scores,
        "measure": next((measure for measure in scores.get("measures", []) if measure["name"] == chosen), None),
        "tally": tally_links(evaluation),
    }
    return render(request, "links/scores.html", context)


@require_role(Role.ADMIN, task=TaskType.LINKS)
def show_export(request: HttpRequest, member: Membership) -> HttpResponse:
    context = {"tally": tally_links(member.evaluation), "clashes": count_clashes(member.evaluation)}
    return render(request, "links/export.html", context)
