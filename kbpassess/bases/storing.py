from os.path import commonpath

from django.conf import settings

from kbpassess.bases.models import Base
from kbpassess.bases.opening import open_index
from kbpassess.formats.bases import BaseFiles
from kbpassess.formats.collection import Warn
from kbpassess.formats.indexing import ensure_index
from kbpassess.jobs.runner import Progress


def store_base(files: BaseFiles, progress: Progress, warn: Warn) -> Base:
    """Index the files, unless the same ones have been indexed before."""
    folder = ensure_index(files, settings.HOME, progress, warn=warn)
    label = commonpath(list(files.names)) or files.path.name
    stored = {"folder": str(folder.relative_to(settings.HOME)), "size": open_index(folder).size}
    return Base.objects.update_or_create(stored, stored | {"label": label}, checksum=files.checksum)[0]
