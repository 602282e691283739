"""Folders for work in progress, which do not pile up when their processes are killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".scratch-"
_LOCK = ".lock"


@contextmanager
def open_scratch(parent: Path) -> Iterator[Path]:
    """Yield a new folder in `parent`, and remove it afterwards. First remove those that no living process holds."""
    parent.mkdir(parents=True, exist_ok=True)
    for path in list(parent.glob(f"{_PREFIX}*")):
        with suppress(BlockingIOError, FileNotFoundError), path.joinpath(_LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(path, ignore_errors=True)
    scratch = Path(tempfile.mkdtemp(dir=parent, prefix=_PREFIX))
    try:
        # The lock gets its name only once it is held, or another process could find it free.
        with (unnamed := scratch / f"{_LOCK}-new").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            unnamed.rename(scratch / _LOCK)
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def flush_to_disk(path: Path) -> None:
    """Make a file's content, or a folder's list of names, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
