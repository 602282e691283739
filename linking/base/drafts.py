"""Makes a folder appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linking.scratch import open_scratch


@contextmanager
def draft_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes this one's place if all goes well."""
    with open_scratch(folder.parent) as scratch:
        (draft := scratch / "draft").mkdir()
        yield draft
        for path in [*draft.rglob("*"), draft]:
            _flush(path)
        if folder.exists():
            folder.rename(scratch / "replaced")
        draft.rename(folder)
        _flush(folder.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
