"""A board's tables as CSV, and a team's report as one HTML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from kbpassess.errors import Conflict
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.spreadsheets import write_csv
from kbpassess.leaderboard.forms import SlotFilters, read_leniency
from kbpassess.leaderboard.models import Board
from kbpassess.leaderboard.pages import count_kinds, label_errors, pivot_parts
from kbpassess.leaderboard.plots import draw_plots
from kbpassess.leaderboard.scoring import find_scores
from kbpassess.leaderboard.tables import TABLES, list_columns, list_errors, list_parts, list_runs

_STYLES = ("base", "parts", "charts", "leaderboard")


def require_board(evaluation: Evaluation, filters: Mapping[str, Any]) -> tuple[Board, dict[str, Any]]:
    """Return the board, and a stamp that says when and by which rules it was made, and whether it is still true."""
    board, is_current, _ = find_scores(evaluation, read_leniency(filters))
    if board is None:
        raise Conflict("The scores are being worked out. Try again in a moment.")
    lenient = " ".join(flag for flag in SlotFilters.base_fields if filters.get(flag) and board.flags)
    return board, {"lenient": lenient, "scored_at": board.scored_at.replace(microsecond=0), "is_current": is_current}


def send_table(evaluation: Evaluation, table: str, filters: Mapping[str, Any]) -> HttpResponse:
    if table not in TABLES:
        raise Http404("There is no such table.")
    board, stamp = require_board(evaluation, filters)
    text = write_csv([*list_columns(evaluation, table), *stamp], (row | stamp for row in TABLES[table](board, filters)))
    return _attach(text, "text/csv", f"{evaluation.name}-{table}.csv")


def send_report(evaluation: Evaluation, filters: Mapping[str, Any]) -> HttpResponse:
    """The report holds no other team's name or figures, and loads nothing."""
    board, stamp = require_board(evaluation, filters)
    team = filters.get("team")
    runs = list_runs(board, {"team": team})
    if not runs:
        raise Http404("No team of that name has been scored.")
    parts = list_parts(board, {"team": team})
    errors = {run["run"]: label_errors(list_errors(board, {"run": run["run"]})) for run in runs}
    context = {
        **stamp,
        "evaluation": evaluation,
        "is_report": True,
        "team": team,
        "facts": board.facts,
        "entered": board.entries.count(),
        "runs": runs,
        "plots": [] if evaluation.is_linking else draw_plots(runs),
        "parts": pivot_parts(parts) if evaluation.is_linking else parts,
        "listings": [(run, count_kinds(rows), rows) for run, rows in errors.items()],
        "styles": "".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in _STYLES),
    }
    page = render_to_string("leaderboard/report.html", context)
    return _attach(page, "text/html", f"{evaluation.name}-{slugify(str(team)) or 'team'}.html")


def _attach(text: str, media_type: str, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=filename)}
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8", headers=headers)
