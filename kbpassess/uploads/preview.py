"""The page that shows an upload's run tables, with a select above each column."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role
from kbpassess.formats.column_maps import FIELDS, find_problem
from kbpassess.uploads import mapping


@require_role(Role.ADMIN, task=None)
def map_columns(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    evaluation = member.evaluation
    upload = get_object_or_404(evaluation.uploads, pk=pk)
    if not upload.can_be_mapped:
        return redirect("upload", evaluation.name, pk)
    tables = [_read_choice(request, table) for table in upload.tables] if request.method == "POST" else upload.tables
    faulty = next((table for table in tables if table["problem"]), None)
    if request.method == "POST" and not faulty:
        mapping.confirm_mapping(upload, {table["id"]: table["holds"] for table in tables})
        return redirect("upload", evaluation.name, pk)
    shown = [{**table, "columns": list(zip(table["header"], _list_held(table), strict=True))} for table in tables]
    context = {"upload": upload, "tables": shown, "fields": FIELDS, "faulty": faulty}
    return render(request, "uploads/preview.html", context)


@require_role(Role.ADMIN, task=None)
@require_POST
def discard_upload(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    upload = get_object_or_404(member.evaluation.uploads, pk=pk)
    mapping.discard_upload(upload)
    messages.success(request, f"Discarded {upload.label}. Nothing was changed.")
    return redirect("files", member.evaluation.name)


def _read_choice(request: HttpRequest, table: dict[str, Any]) -> dict[str, Any]:
    given = (request.POST.get(f"{table['id']}-{place}", held) for place, held in enumerate(_list_held(table)))
    is_left_out = table["id"] in request.POST.getlist("leave_out")
    holds = [] if is_left_out else [held if held in FIELDS else "" for held in given]
    return {**table, "holds": holds, "problem": find_problem(table["header"], holds)}


def _list_held(table: dict[str, Any]) -> list[str]:
    return table["holds"] or [""] * len(table["header"])
