"""The leaderboard's calls. Each asks for new scores when the stored ones are out of date, and gives 409 before any."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers

from kbpassess.api.conventions import FILE, Call, Paged, operation, route
from kbpassess.evaluations.models import Role
from kbpassess.leaderboard import tables
from kbpassess.leaderboard.comparing import compare_entries
from kbpassess.leaderboard.downloads import require_board, send_report, send_table
from kbpassess.leaderboard.forms import KINDS, LINK_MEASURES
from kbpassess.leaderboard.tables import Row

_WORDS = ("run", "team", "part", "measure", "kind", "query", "name", "given", "expected")
_NUMBERS = ("rank", "responses", "unjudged", "right", "answers", "mentions", "item")
_ESTIMATE = "Where the `estimated_` figures come from. A guess has no interval. Null if nothing is unjudged."


class ScoreFlags(serializers.Serializer):
    anydoc = serializers.BooleanField(required=False, help_text="The official scorer's lenient flag.")
    ignoreoffsets = serializers.BooleanField(required=False, help_text="The official scorer's lenient flag.")
    nocase = serializers.BooleanField(required=False, help_text="The official scorer's lenient flag.")


class RunScoreFilters(ScoreFlags):
    team = serializers.CharField(required=False)


class PartScoreFilters(RunScoreFilters):
    run = serializers.CharField(required=False)
    part = serializers.CharField(required=False, help_text="A slot, or a part of the mentions such as `all` or `NIL`.")
    measure = serializers.ChoiceField(list(LINK_MEASURES), required=False, help_text="For linking.")


class RunErrorFilters(ScoreFlags):
    run = serializers.CharField()
    kind = serializers.ChoiceField(list(KINDS), required=False)
    part = serializers.CharField(required=False, help_text="A slot, `in the base` or `NIL`.")
    q = serializers.CharField(required=False, help_text="Searches queries, names and answers.")


class ScoreTableFilters(PartScoreFilters, RunErrorFilters):
    """`errors` needs a run."""


class ComparedRuns(ScoreFlags):
    first = serializers.CharField()
    second = serializers.CharField()


class ReportedTeam(ScoreFlags):
    team = serializers.CharField()


class ScoreStamp(serializers.Serializer):
    lenient = serializers.CharField(help_text="The lenient flags that were applied.")
    scored_at = serializers.DateTimeField()
    is_current = serializers.BooleanField(help_text="If false, a job is scoring again: ask again shortly.")


def _declare_field(column: str) -> serializers.Field:
    if column == "estimate":
        return serializers.ChoiceField(["audit", "guess"], allow_null=True, help_text=_ESTIMATE)
    if column in _WORDS:
        return serializers.CharField(required=False)
    if column in _NUMBERS:
        return serializers.IntegerField(required=False)
    return serializers.FloatField(required=False, allow_null=column == "mean_confidence")


def _declare_row(name: str, table: str, base: type[serializers.Serializer] = ScoreStamp) -> Any:
    """A row has the columns of its CSV file, as far as they apply to the evaluation's task."""
    columns = [*tables.SLOT_COLUMNS[table], *tables.LINK_COLUMNS[table]]
    return type(name, (base,), {column: _declare_field(column) for column in columns})


class RunComparison(ScoreStamp):
    finding = serializers.CharField()
    difference = serializers.FloatField(help_text="The first run's F1 or accuracy less the second's.")
    difference_low = serializers.FloatField()
    difference_high = serializers.FloatField()
    p_value = serializers.FloatField(help_text="Two-sided.")
    differing = serializers.IntegerField(help_text="The queries or documents on which their counts differ.")
    estimate = _declare_field("estimate")
    estimated_difference = serializers.FloatField(allow_null=True)
    runs = _declare_row("ComparedRun", "runs", serializers.Serializer)(many=True)


@operation(Role.ADMIN, filters=RunScoreFilters, reply=Paged(_declare_row("RunScore", "runs")))
def list_scores(call: Call) -> list[Row]:
    """The runs, best first, with 90% intervals. The first call starts the scoring and gives 409."""
    return _list_rows(call, "runs")


@operation(Role.ADMIN, filters=PartScoreFilters, reply=Paged(_declare_row("PartScore", "parts")))
def list_part_scores(call: Call) -> list[Row]:
    """Each run's scores by slot, or by linking measure and part of the mentions."""
    return _list_rows(call, "parts")


@operation(Role.ADMIN, filters=RunErrorFilters, reply=Paged(_declare_row("RunError", "errors")))
def list_errors(call: Call) -> list[Row]:
    """What a run gave without credit, and what it missed."""
    return _list_rows(call, "errors")


@operation(Role.ADMIN, filters=ComparedRuns, reply=RunComparison)
def compare_runs(call: Call) -> Row:
    """A paired bootstrap test between two runs."""
    board, stamp = require_board(call.evaluation, call.filters)
    return compare_entries(call.evaluation, board, call.filters["first"], call.filters["second"]) | stamp


@operation(Role.ADMIN, filters=ScoreTableFilters, reply=FILE)
def download_table(call: Call, table: str) -> HttpResponse:
    """The table `runs`, `parts` or `errors` as CSV."""
    return send_table(call.evaluation, table, call.filters)


@operation(Role.ADMIN, filters=ReportedTeam, reply=FILE)
def download_report(call: Call) -> HttpResponse:
    """A team's report, as one HTML file."""
    return send_report(call.evaluation, call.filters)


def _list_rows(call: Call, table: str) -> list[Row]:
    board, stamp = require_board(call.evaluation, call.filters)
    return [row | stamp for row in tables.TABLES[table](board, call.filters)]


urlpatterns = [
    route("scores/", "api-scores", get=list_scores),
    route("scores/parts/", "api-scores-parts", get=list_part_scores),
    route("scores/errors/", "api-scores-errors", get=list_errors),
    route("scores/comparison/", "api-scores-comparison", get=compare_runs),
    route("scores/report/", "api-scores-report", get=download_report),
    route("scores/<str:table>.csv", "api-scores-table", get=download_table),
]
