"""The pause in an upload at which an admin confirms or changes what the columns of its run tables hold."""

import shutil
from collections.abc import Mapping

from django.conf import settings
from django.db import transaction

from kbpassess.errors import Conflict, Refusal
from kbpassess.formats.column_maps import Choices, ColumnMap, find_problem
from kbpassess.formats.contents import Contents
from kbpassess.uploads.models import Upload
from kbpassess.uploads.receiving import request_import


def load_choices(upload: Upload) -> Choices:
    """Of several maps for one header, the latest upload's is remembered."""
    earlier = upload.evaluation.uploads.exclude(state=Upload.State.DISCARDED).order_by("pk")
    remembered = {key: holds for mapping in earlier.values_list("mapping", flat=True) for key, holds in mapping.items()}
    return Choices(confirmed=upload.mapping, remembered=remembered)


def needs_preview(upload: Upload, contents: Contents) -> bool:
    if upload.mapping or upload.preview == Upload.Preview.NEVER:
        return False
    return any(table.problem or upload.preview == Upload.Preview.ALWAYS for table in contents.previews.values())


def confirm_mapping(upload: Upload, changes: Mapping[str, ColumnMap]) -> None:
    """Queue the import again. A table that `changes` does not name is read as the preview has it."""
    with upload.evaluation.lock():
        upload.refresh_from_db()
        if not upload.can_be_mapped:
            raise Conflict("This upload does not wait for a mapping.")
        if strays := changes.keys() - {table["id"] for table in upload.tables}:
            raise Refusal(f"The upload has no table with the id “{min(strays)}”.")
        mapping = {table["id"]: changes.get(table["id"], table["holds"]) for table in upload.tables}
        for table in upload.tables:
            if problem := find_problem(table["header"], mapping[table["id"]]):
                raise Refusal(f"{table['files'][0]}: {problem}")
        upload.mapping, upload.state, upload.problems = mapping, Upload.State.WAITING, []
        upload.save(update_fields=["mapping", "state", "problems"])
        request_import(upload)


def discard_upload(upload: Upload) -> None:
    with upload.evaluation.lock():
        upload.refresh_from_db()
        if not upload.can_be_mapped:
            raise Conflict("Only an upload that waits for a mapping can be discarded.")
        upload.state, upload.tables, upload.problems = Upload.State.DISCARDED, [], []
        upload.save(update_fields=["state", "tables", "problems"])
        # A command's own files never get here: they cannot be mapped.
        transaction.on_commit(lambda: shutil.rmtree(settings.HOME / upload.path, ignore_errors=True))
