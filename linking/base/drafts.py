"""Makes a folder appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linking.scratch import flush_to_disk, open_scratch


@contextmanager
def draft_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes this one's place if all goes well."""
    with open_scratch(folder.parent) as scratch:
        (draft := scratch / "draft").mkdir()
        yield draft
        for path in [*draft.rglob("*"), draft]:
            flush_to_disk(path)
        if folder.exists():
            folder.rename(scratch / "replaced")
        draft.rename(folder)
        flush_to_disk(folder.parent)
