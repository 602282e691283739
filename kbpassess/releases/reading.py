"""Listing, downloading and comparing releases."""

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.releases.differences import Difference, compare_keys
from kbpassess.releases.entries import Entry, list_entries, unpack_entries
from kbpassess.releases.models import Release, ReleaseFile


def select_releases(evaluation: Evaluation) -> QuerySet[Release]:
    """Return the releases, newest first, without their bulk."""
    files = Prefetch("files", ReleaseFile.objects.defer("content").order_by("pk"))
    return evaluation.releases.defer("entries").select_related("author").prefetch_related(files).order_by("-pk")


def send_file(evaluation: Evaluation, pk: int, file: str) -> HttpResponse:
    stored = get_object_or_404(ReleaseFile, release__evaluation=evaluation, release__pk=pk, name=file)
    return HttpResponse(
        bytes(stored.content),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=file)},
    )


def compare_releases(evaluation: Evaluation, *, old: str, new: str = "") -> list[Difference]:
    """Compare two releases by name. No name stands for the present key."""
    return compare_keys(_load_entries(evaluation, old), _load_entries(evaluation, new))


def _load_entries(evaluation: Evaluation, name: str) -> list[Entry]:
    if not name:
        return list_entries(evaluation)
    packed = evaluation.releases.filter(name=name).values_list("entries", flat=True).first()
    if packed is None:
        raise Refusal(f"There is no release “{name}”.")
    return unpack_entries(packed)
