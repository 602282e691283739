from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.api.conventions import FILE, Call, Paged, operation, route
from kbpassess.evaluations.models import Role
from kbpassess.releases.differences import Change, Difference
from kbpassess.releases.freezing import make_release
from kbpassess.releases.models import Release, ReleaseFile
from kbpassess.releases.reading import compare_releases, select_releases, send_file


class ReleasedFile(serializers.ModelSerializer):
    class Meta:
        model = ReleaseFile
        fields = ["name", "size", "checksum"]


class ReleaseRow(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")
    cautions = serializers.ListField(child=serializers.CharField())
    files = ReleasedFile(many=True)

    class Meta:
        model = Release
        fields = [
            "id",
            "name",
            "note",
            "author",
            "created_at",
            "checksum",
            "rows",
            "disagreements",
            "cautions",
            "files",
        ]


class NewRelease(serializers.Serializer):
    name = serializers.CharField(max_length=60, help_text="Letters, digits, dots, hyphens and underscores.")
    note = serializers.CharField(max_length=300, required=False, allow_blank=True)
    accept_disagreements = serializers.BooleanField(required=False, help_text="Needed while any are open.")


class ReleaseComparison(serializers.Serializer):
    old = serializers.CharField(help_text="A release's name.")
    new = serializers.CharField(required=False, help_text="A release's name. Without it, the present key.")
    change = serializers.ChoiceField([change.value for change in Change], required=False)


@operation(Role.ADMIN, reply=Paged(ReleaseRow))
def list_releases(call: Call) -> QuerySet[Release]:
    """Newest first."""
    return select_releases(call.evaluation)


@operation(Role.ADMIN, body=NewRelease, reply=ReleaseRow, status=201)
def add_release(call: Call) -> Release:
    """Freeze the present key. A name in use, or open disagreements that are not accepted, get 409."""
    return make_release(call.member, **call.body)


@operation(Role.ADMIN, reply=ReleaseRow)
def show_release(call: Call, pk: int) -> Release:
    return get_object_or_404(select_releases(call.evaluation), pk=pk)


@operation(Role.ADMIN, reply=FILE)
def download_release(call: Call, pk: int, file: str) -> HttpResponse:
    """One of the release's files, byte for byte as it was made."""
    return send_file(call.evaluation, pk, file)


@operation(Role.ADMIN, filters=ReleaseComparison, reply=Paged(Difference))
def list_differences(call: Call) -> list[Difference]:
    """Rows added, removed, with another verdict or in another class. Renumbering alone is no change."""
    differences = compare_releases(call.evaluation, old=call.filters["old"], new=call.filters.get("new", ""))
    return [difference for difference in differences if call.filters.get("change") in (None, difference.change)]


urlpatterns = [
    route("releases/", "api-releases", get=list_releases, post=add_release),
    route("releases/changes/", "api-release-changes", get=list_differences),
    route("releases/<int:pk>/", "api-release", get=show_release),
    route("releases/<int:pk>/<str:file>", "api-release-file", get=download_release),
]
