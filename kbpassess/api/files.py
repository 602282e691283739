"""Files in and out: uploads with their reports, runs, and the key."""

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.api.conventions import FILE, Call, Paged, operation, route
from kbpassess.api.jobs import Job
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Role, TaskType
from kbpassess.formats.column_maps import FIELDS
from kbpassess.links.runs import withdraw_run
from kbpassess.pool.models import Run
from kbpassess.pool.runs import revise_run
from kbpassess.reports.summary import KeySummary, summarise_key
from kbpassess.reports.views import download
from kbpassess.uploads import mapping
from kbpassess.uploads.models import Upload
from kbpassess.uploads.receiving import receive_files


class Files(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    paths = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Each file's place in the folder, such as `runs/a`."
    )
    without_key = serializers.BooleanField(default=False, help_text="Leave out any key or gold links among them.")
    preview = serializers.BooleanField(default=False, help_text="Wait for a mapping even if none is needed.")


class TableMap(serializers.Serializer):
    id = serializers.CharField(help_text="The same for all tables with this header.")
    holds = serializers.ListField(
        child=serializers.ChoiceField(FIELDS, allow_blank=True),
        help_text="The field in each column, or an empty string. An empty list leaves the table out.",
    )


class TablePreview(TableMap):
    files = serializers.ListField(child=serializers.CharField())
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    problem = serializers.CharField(help_text="Why `holds` must be changed. Empty if it need not be.")


class TableMaps(serializers.Serializer):
    tables = TableMap(many=True, required=False, help_text="Tables that are not listed are read as the preview has it.")


class UploadRow(serializers.ModelSerializer):
    job = Job(allow_null=True)

    class Meta:
        model = Upload
        fields = ["id", "label", "state", "without_key", "created_at", "job", "changes", "error_count"]


class Report(UploadRow):
    tables = TablePreview(many=True)

    class Meta(UploadRow.Meta):
        fields = [*UploadRow.Meta.fields, "problems", "tables"]


class RunRow(serializers.ModelSerializer):
    class Meta:
        model = Run
        fields = ["id", "name", "team", "state", "size", "created_at"]


class RunChange(serializers.Serializer):
    team = serializers.CharField(max_length=200, required=False, help_text="Only in slot filling.")
    withdrawn = serializers.BooleanField(required=False)


@operation(Role.ADMIN, reply=Paged(UploadRow))
def list_uploads(call: Call) -> QuerySet[Upload]:
    return call.evaluation.uploads.select_related("job").order_by("-pk")


@operation(Role.ADMIN, body=Files, reply=Report, status=202)
def upload_files(call: Call) -> Upload:
    """Queue the import of an evaluation folder's files, or of a zip or tgz of them."""
    files = call.body["files"]
    paths = call.body.get("paths") or [file.name for file in files]
    if len(paths) != len(files):
        raise Refusal("Give a path for each file, or for none.")
    preview = Upload.Preview.ALWAYS if call.body["preview"] else Upload.Preview.IN_DOUBT
    named = list(zip(paths, files, strict=True))
    return receive_files(call.member, named, without_key=call.body["without_key"], preview=preview)


@operation(Role.ADMIN, reply=Report)
def show_upload(call: Call, pk: int) -> Upload:
    """What the upload changed, and its problems, each with its file and line. `tables` previews its run tables."""
    return get_object_or_404(call.evaluation.uploads, pk=pk)


@operation(Role.ADMIN, body=TableMaps, reply=Report, status=202)
def map_columns(call: Call, pk: int) -> Upload:
    """Say what the columns hold, and import an upload whose state is `preview` or `rejected`."""
    upload = get_object_or_404(call.evaluation.uploads, pk=pk)
    mapping.confirm_mapping(upload, {table["id"]: table["holds"] for table in call.body.get("tables", [])})
    return upload


@operation(Role.ADMIN, reply=Report)
def discard_upload(call: Call, pk: int) -> Upload:
    """Delete the files of an upload that waits for a mapping."""
    upload = get_object_or_404(call.evaluation.uploads, pk=pk)
    mapping.discard_upload(upload)
    return upload


@operation(Role.ADMIN, reply=Paged(RunRow))
def list_runs(call: Call) -> QuerySet[Run]:
    return call.evaluation.runs.filter(state__in=Run.LISTED).order_by("name")


@operation(Role.ADMIN, body=RunChange, reply=RunRow)
def change_run(call: Call, pk: int) -> Run:
    """Regroup, withdraw or restore a run. Every judgment is kept."""
    run = get_object_or_404(call.evaluation.runs, pk=pk, state__in=Run.LISTED)
    withdrawn = call.body.get("withdrawn", run.state == Run.State.WITHDRAWN)
    if not call.evaluation.is_linking:
        revise_run(run, team=call.body.get("team", run.team), withdrawn=withdrawn)
    elif "team" in call.body:
        raise Refusal("Linking runs are not grouped in teams.")
    else:
        withdraw_run(run, withdrawn=withdrawn)
    run.refresh_from_db()
    return run


@operation(Role.ADMIN, task=TaskType.SLOTS, reply=KeySummary)
def summarise_export(call: Call) -> KeySummary:
    """The size of the key as it stands, and what anyone who takes it should know."""
    return summarise_key(call.evaluation)


@operation(Role.ADMIN, reply=FILE)
def export_file(call: Call, file: str) -> HttpResponseBase:
    """`key.tsv` or `slots.txt` as it stands, or in linking `links.tab`.

    `key.csv` or `links.csv` is the same key as a table, and `history.csv` has every decision. Each has a `.jsonl` twin.
    """
    return download(call.request, call.evaluation.name, file=file)


urlpatterns = [
    route("uploads/", "api-uploads", takes_files=True, get=list_uploads, post=upload_files),
    route("uploads/<int:pk>/", "api-upload", get=show_upload),
    route("uploads/<int:pk>/mapping/", "api-map-columns", post=map_columns),
    route("uploads/<int:pk>/discard/", "api-discard-upload", post=discard_upload),
    route("runs/", "api-runs", get=list_runs),
    route("runs/<int:pk>/", "api-run", patch=change_run),
    route("export/", "api-export", get=summarise_export),
    route("export/<str:file>", "api-export-file", get=export_file),
]
