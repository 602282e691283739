"""Storing a knowledge base, and indexing it again from its files."""

from os.path import commonpath

from django.conf import settings

from kbpassess.bases.models import Base
from kbpassess.bases.opening import find_index, open_base, open_index
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, TaskType
from kbpassess.formats.bases import BaseFiles, find_base
from kbpassess.formats.collection import Warn
from kbpassess.formats.indexing import ensure_index, find_kept_files, keep_files
from kbpassess.jobs.runner import Progress
from kbpassess.uploads.models import Upload
from linking.base.folders import locate_files
from linking.base.index import KnowledgeBase


def store_base(files: BaseFiles, progress: Progress, warn: Warn) -> Base:
    """Index the files and keep a copy of them, unless the same ones are here already."""
    folder = ensure_index(files, settings.HOME, progress, warn=warn)
    keep_files(files, settings.HOME, progress)
    label = commonpath(list(files.names)) or files.path.name
    return Base.objects.get_or_create({"label": label, "size": open_index(folder).size}, checksum=files.checksum)[0]


def prepare_base(evaluation: Evaluation, progress: Progress) -> KnowledgeBase | None:
    """Open the base, first indexing it again if need be. This is the `index` job, and how other jobs get the base."""
    if (base := evaluation.base) and find_index(base) is None:
        progress(0, "Looking for the files of the knowledge base")
        files = find_kept_files(settings.HOME, base.checksum) or _find_uploaded(base)
        if files is None:
            raise Refusal(
                f"The files of “{base.label}” are missing from {locate_files(settings.HOME, base.checksum)}, or have "
                "changed, so it cannot be indexed again. An admin must upload them again. All decisions are kept."
            )
        store_base(files, progress, lambda message: None)
    return open_base(evaluation)


def _find_uploaded(base: Base) -> BaseFiles | None:
    """Earlier releases kept no copy, but the files may still lie where they were imported from."""
    uploads = Upload.objects.filter(evaluation__task=TaskType.LINKS, state=Upload.State.IMPORTED).order_by("-pk")
    paths = dict.fromkeys(settings.HOME / path for path in uploads.values_list("path", flat=True))
    found = (find_base(path) for path in paths if path.exists())
    return next((files for files in found if files and files.checksum == base.checksum), None)
