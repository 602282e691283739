"""What each page shows of a board. Each adds its filters to the form, then reads them."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest

from kbpassess.evaluations.models import Evaluation
from kbpassess.leaderboard.comparing import compare_entries
from kbpassess.leaderboard.forms import KINDS, LINK_MEASURES, Filters
from kbpassess.leaderboard.models import Board
from kbpassess.leaderboard.plots import draw_plots
from kbpassess.leaderboard.tables import Row, filter_errors, list_errors, list_parts, list_runs
from kbpassess.paging import paginate, read_filters

Context = dict[str, Any]


def describe_runs(request: HttpRequest, evaluation: Evaluation, board: Board, form: Filters) -> Context:
    runs = list_runs(board, {})
    return {
        "runs": runs,
        "teams": sorted({run["team"] for run in runs} - {""}),
        "plots": [] if evaluation.is_linking else draw_plots(runs),
    }


def describe_comparison(request: HttpRequest, evaluation: Evaluation, board: Board, form: Filters) -> Context:
    names = _list_names(board)
    if len(names) < 2:
        return {}
    form.offer("first", "First run", zip(names, names, strict=True))
    form.offer("second", "Second run", [(name, f"against {name}") for name in [*names[1:], names[0]]])
    chosen = read_filters(form)
    return {
        "comparison": compare_entries(evaluation, board, chosen.get("first", names[0]), chosen.get("second", names[1]))
    }


def describe_parts(request: HttpRequest, evaluation: Evaluation, board: Board, form: Filters) -> Context:
    if evaluation.is_linking:
        form.offer("measure", "Measure", [(name, f"{label} ({name})") for name, label in LINK_MEASURES.items()])
        return {"systems": pivot_parts(list_parts(board, {"measure": "micro_accuracy"} | read_filters(form)))}
    rows = list_parts(board, {})
    form.offer_any("part", "slot", (row["part"] for row in rows))
    form.offer_any("run", "run", (row["run"] for row in rows))
    chosen = read_filters(form)
    rows = [row for row in rows if all(row[column] == chosen[column] for column in chosen.keys() & {"part", "run"})]
    return {"page": paginate(request, sorted(rows, key=lambda row: (-row["answers"], row["part"], -row["f1"])))}


def describe_errors(request: HttpRequest, evaluation: Evaluation, board: Board, form: Filters) -> Context:
    names = _list_names(board)
    run = request.GET["run"] if request.GET.get("run") in names else names[0]
    rows = list_errors(board, {"run": run})
    form.fields["q"] = forms.CharField(label="Search", required=False, help_text="Search names and answers")
    form.offer("run", "Run", zip(names, names, strict=True))
    form.offer("kind", "Kind of error", [("", "Any error"), *list_kinds(evaluation).items()])
    parts = [row["part"] for row in list_parts(board, {})] if not evaluation.is_linking else ["in the base", "NIL"]
    form.offer_any("part", "part" if evaluation.is_linking else "slot", parts)
    page = paginate(request, filter_errors(rows, read_filters(form)))
    return {"run": run, "page": page, "errors": label_errors(list(page)), "kinds": count_kinds(rows)}


def list_kinds(evaluation: Evaluation) -> dict[str, str]:
    kinds = {"wrong", "unlinked", "missed"} if evaluation.is_linking else KINDS.keys() - {"unlinked"}
    if evaluation.layout.is_cold_start:
        kinds.discard("known")
    return {kind: label for kind, label in KINDS.items() if kind in kinds}


def label_errors(rows: list[Row]) -> list[Row]:
    return [row | {"label": KINDS[row["kind"]]} for row in rows]


def count_kinds(rows: list[Row]) -> list[tuple[str, str, int]]:
    counts = Counter(row["kind"] for row in rows)
    return [(kind, label, counts[kind]) for kind, label in KINDS.items() if counts[kind]]


def pivot_parts(rows: list[Row]) -> list[Row]:
    """Return a row for each linking run and measure, best first, with the rows of its parts under `parts`."""
    wholes: dict[tuple[str, str], Row] = {
        (row["run"], row["measure"]): row | {"parts": []} for row in rows if row["part"] == "all"
    }
    for row in rows:
        if row["part"] != "all":
            wholes[row["run"], row["measure"]]["parts"].append(row)
    labelled: list[Row] = [row | {"label": LINK_MEASURES[row["measure"]]} for row in wholes.values()]
    return sorted(labelled, key=lambda row: (list(LINK_MEASURES).index(row["measure"]), -row["f1"], row["run"]))


def _list_names(board: Board) -> list[str]:
    return list(board.entries.order_by("pk").values_list("name", flat=True))
