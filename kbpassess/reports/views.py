from django import forms
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from kbpassess.assessment.second_pass import list_awaiting
from kbpassess.desk.history import select_own_verdicts
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.material import select_documents
from kbpassess.evaluations.models import Evaluation, Membership, Role
from kbpassess.formats.exports.rows import FORMATS
from kbpassess.jobs.models import Job
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.runs import select_runs
from kbpassess.reports.answers import STATES, describe_answers, select_answers
from kbpassess.reports.exports import list_downloads
from kbpassess.reports.summary import summarise_key, tally_pool
from kbpassess.work.blinds import list_unseen, load_veiled
from kbpassess.work.bulk import batch
from kbpassess.work.outcomes import FLAG

MOST_CHECKED_AT_ONCE = 3000


class PoolFilters(forms.Form):
    q = forms.CharField(label="Search", required=False)
    state = forms.ChoiceField(
        choices=[("", "Any state"), *((key, label) for key, (label, _) in STATES.items())], required=False
    )

    def offer(self, evaluation: Evaluation) -> None:
        slots = evaluation.slots.filter(asked=True).order_by("name").values_list("name", "name")
        runs = select_runs(evaluation).values_list("pk", "name")
        self.fields["slot"] = forms.ChoiceField(choices=[("", "Any slot"), *slots], required=False)
        self.fields["run"] = forms.ChoiceField(choices=[("", "Any run"), *runs], required=False)


@require_role(Role.ASSESSOR)
def show_overview(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    veiled = load_veiled(member)
    context = {
        "tally": tally_pool(evaluation, veiled.values()),
        "own": select_own_verdicts(member).count(),
        "awaiting": len(list_awaiting(evaluation, list_unseen(veiled))),
    }
    if member.is_admin:
        context |= {
            "queries": evaluation.queries.count(),
            "documents": select_documents(evaluation).count(),
            "runs": select_runs(evaluation).count(),
            "people": evaluation.members.count(),
            "flagged": evaluation.tasks.filter(outcome__has_key=FLAG).count(),
            "working": evaluation.jobs.filter(state__in=Job.UNFINISHED).exclude(kind="refit").order_by("pk").first(),
        }
    return render(request, "reports/overview.html", context)


@require_role(Role.ADMIN)
def show_pool(request: HttpRequest, member: Membership) -> HttpResponse:
    evaluation = member.evaluation
    form = PoolFilters(request.GET)
    form.offer(evaluation)
    filters = read_filters(form)
    page = paginate(request, select_answers(evaluation, filters))
    context = {
        "form": form,
        "filters": filters,
        "page": page,
        "answers": describe_answers(evaluation, list(page)),
        "ranking": evaluation.rankings.order_by("version").last(),
    }
    return render(request, "reports/pool.html", context)


@require_role(Role.ADMIN)
def show_export(request: HttpRequest, member: Membership) -> HttpResponse:
    """The summary tries every row against the scorer's rules, so for a large key the page asks for it afterwards."""
    evaluation = member.evaluation
    is_deferred = "summary" not in request.GET and tally_pool(evaluation).judged > MOST_CHECKED_AT_ONCE
    return render(request, "reports/export.html", {"summary": None if is_deferred else summarise_key(evaluation)})


@require_role(Role.ADMIN, task=None)
def download(request: HttpRequest, member: Membership, file: str) -> StreamingHttpResponse:
    exports = list_downloads(member.evaluation)
    if file not in exports:
        raise Http404
    return StreamingHttpResponse(
        map("".join, batch(exports[file](member.evaluation))),
        content_type=f"{FORMATS.get(file.rpartition('.')[2], 'text/plain')}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=file)},
    )
