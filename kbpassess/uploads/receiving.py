"""Accepting files for import."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.jobs.queue import request_job
from kbpassess.outages import find_outage
from kbpassess.uploads.models import Upload
from linking.scratch import open_scratch


def receive_files(
    member: Membership, files: Sequence[tuple[str, UploadedFile]], *, without_key: bool, preview: Upload.Preview
) -> Upload:
    """Keep files from a browser, each under its path within the folder that was picked, and queue their import."""
    folder = Path("uploads", uuid4().hex)
    tops = list(dict.fromkeys(path.partition("/")[0] for path, _ in files))
    label = tops[0] if len(tops) == 1 else f"{tops[0]} and {len(tops) - 1} more"
    with open_scratch(settings.HOME / folder.parent) as scratch:
        _store(files, scratch / "files")
        try:
            with member.evaluation.lock():
                scratch.joinpath("files").rename(settings.HOME / folder)
                return queue_import(
                    member.evaluation, folder, label=label, user=member.user, without_key=without_key, preview=preview
                )
        except Exception:
            shutil.rmtree(settings.HOME / folder, ignore_errors=True)
            raise


def _store(files: Sequence[tuple[str, UploadedFile]], folder: Path) -> None:
    storage = FileSystemStorage(folder)
    for path, file in files:
        try:
            storage.save(path, file)
        except (SuspiciousFileOperation, ValueError, OSError) as error:
            if find_outage(error):
                raise
            raise Refusal(f"{path} could not be stored: {error}") from error


def queue_import(
    evaluation: Evaluation,
    path: Path,
    *,
    label: str,
    user: User | None = None,
    without_key: bool = False,
    preview: Upload.Preview = Upload.Preview.NEVER,
) -> Upload:
    with evaluation.lock():
        upload = evaluation.uploads.create(
            user=user, label=label, path=str(path), without_key=without_key, preview=preview
        )
        request_import(upload)
    return upload


def request_import(upload: Upload) -> None:
    upload.job = request_job(upload.evaluation, "import", upload_id=upload.pk)
    upload.save(update_fields=["job"])
