"""Listing, naming and opening the files of a folder or an archive."""

import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "sha256sums"})
_ZIPPED_DOCUMENTS = frozenset({".docx", ".jar", ".ods", ".odt", ".pptx", ".xlsx"})
# What the standard library raises for a cut, corrupt or encrypted archive.
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_REPACK = "Pack the files again as an ordinary zip or tgz."


class Source(NamedTuple):
    """A file, unpacked. `progress` is the share of the input that came before it."""

    name: str
    data: bytes
    progress: float


class _Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Entry(NamedTuple):
    name: str
    open: Callable[[], AbstractContextManager[_Stream]]


def list_files(path: Path) -> Iterable[Entry]:
    return _list_folder(path, "", set()) if path.is_dir() else [Entry(path.name, partial(_open, path))]


def clean_name(name: str) -> str:
    """A name that is not UTF-8 on disk could be neither shown nor stored."""
    return name.encode(errors="replace").decode().replace("\0", "?")


def name_member(archive: str, member: str) -> str | None:
    """Return the name of a file in an archive, or None for a folder or litter."""
    path = member.replace("\\", "/").removeprefix("./")
    return None if not path or path.endswith("/") or _is_litter(path) else f"{archive}/{path}"


def is_zip(name: str, data: bytes) -> bool:
    return (
        data.startswith((b"PK\x03\x04", b"PK\x05\x06")) and PurePosixPath(name).suffix.lower() not in _ZIPPED_DOCUMENTS
    )


def is_tar(data: bytes) -> bool:
    return data.startswith((b"ustar\0", b"ustar  \0"), 257)


def check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise BadInputError(f"The file is packed in more than {limits.NESTING} layers of archives.", _REPACK)


def explain_damage(error: Exception) -> BadInputError:
    reason = getattr(error, "strerror", None) or error
    return BadInputError(f"The file cannot be opened: {reason}.", "Copy or pack it again.")


def _list_folder(folder: Path, prefix: str, visited: set[Path]) -> Iterator[Entry]:
    visited.add(folder.resolve())
    with os.scandir(folder) as listing:
        # Only a corpus has more files than are sorted at once, and its order does not matter.
        while items := sorted(islice(listing, limits.FILES), key=lambda item: item.name):
            for item in items:
                if _is_litter(item.name):
                    continue
                if not item.is_dir():
                    yield Entry(prefix + item.name, partial(_open_in, folder, item.name))
                elif Path(item).resolve() not in visited:  # Links may form a loop.
                    yield from _list_folder(Path(item), f"{prefix}{item.name}/", visited)


def _is_litter(path: str) -> bool:
    return any(part in _LITTER or (part.startswith(".") and part.strip(".")) for part in path.lower().split("/"))


def _open_in(folder: Path, name: str) -> AbstractContextManager[_Stream]:
    """Most of a corpus's files are listed without being opened, and making a `Path` for each is slow."""
    return _open(folder / name)


def _open(path: Path) -> AbstractContextManager[_Stream]:
    if not stat.S_ISREG(path.stat().st_mode):  # Reading a pipe or a device might never end.
        raise BadInputError("This is not an ordinary file.", "Give the file itself.")
    return path.open("rb", buffering=0)


def open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> AbstractContextManager[_Stream]:
    if info.flag_bits & 1:
        raise BadInputError("The file is protected by a password.", _REPACK)
    # zipfile inflates the other methods in one piece, whatever size is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError("The file is compressed by a method other than Deflate.", _REPACK)
    return archive.open(info)


def open_tarred(archive: tarfile.TarFile, info: tarfile.TarInfo) -> AbstractContextManager[_Stream]:
    stream = archive.extractfile(info) if info.isfile() else None
    if stream is None:
        raise BadInputError("The archive holds a link in place of this file.", "Pack it with tar --dereference.")
    return stream
