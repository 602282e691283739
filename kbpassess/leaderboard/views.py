from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.leaderboard import pages
from kbpassess.leaderboard.downloads import send_report, send_table
from kbpassess.leaderboard.forms import DownloadFilters, Filters, SlotFilters, read_leniency
from kbpassess.leaderboard.scoring import find_scores
from kbpassess.paging import read_filters

_PAGES = {
    "runs": pages.describe_runs,
    "comparison": pages.describe_comparison,
    "parts": pages.describe_parts,
    "errors": pages.describe_errors,
}


@require_role(Role.ADMIN, task=None)
def show_scores(request: HttpRequest, member: Membership, page: str) -> HttpResponse:
    evaluation = member.evaluation
    kind = Filters if evaluation.is_linking else SlotFilters
    form, flags = kind(request.GET), read_filters(kind(request.GET))
    is_polling = request.headers.get("HX-Trigger") == "board"  # While people judge, it would ask for ever.
    board, is_current, job = find_scores(evaluation, read_leniency(flags), refresh=not is_polling)
    context: dict[str, Any] = {"form": form, "flags": urlencode(dict.fromkeys(flags, "on")), "job": job}
    if board:
        context |= {"facts": board.facts, "scored_at": board.scored_at, "is_current": is_current}
        if board.entries.exists():
            context |= {"has_runs": True, **_PAGES[page](request, evaluation, board, form)}
    return render(request, f"leaderboard/{page}.html", context)


@require_role(Role.ADMIN, task=None)
def download_table(request: HttpRequest, member: Membership, table: str) -> HttpResponse:
    return send_table(member.evaluation, table, _read_download(request))


@require_role(Role.ADMIN, task=None)
def download_report(request: HttpRequest, member: Membership) -> HttpResponse:
    return send_report(member.evaluation, _read_download(request))


def _read_download(request: HttpRequest) -> dict[str, Any]:
    return read_filters(SlotFilters(request.GET)) | read_filters(DownloadFilters(request.GET))
