"""The files in a folder or an archive. Archives are opened in memory, so a path inside one is only ever a label."""

import gzip
import io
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
from kbpassess.formats.problems import BadInputError, Report

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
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


class _TooMuchError(BadInputError):
    """Ends the whole reading, where other problems end one file."""


def read_sources(path: Path, report: Report, *, wanted: Callable[[str], bool]) -> Iterator[Source]:
    """Yield every file at or under `path`, one at a time and in order of name. Those not `wanted` are not opened."""
    try:
        yield from _Unpacker(report, wanted).unpack(list(list_files(path)), depth=0, start=0.0, share=1.0)
    except _TooMuchError as error:
        report.error(path.name, None, error.message, error.remedy)
    except OSError as error:
        report.error(path.name, None, f"The folder cannot be listed: {error.strerror}.", "Check its permissions.")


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


class _Unpacker:
    def __init__(self, report: Report, wanted: Callable[[str], bool]) -> None:
        self._report = report
        self._wanted = wanted
        self._files = 0
        self._bytes = 0

    def unpack(self, entries: list[Entry], *, depth: int, start: float, share: float) -> Iterator[Source]:
        share /= max(len(entries), 1)
        for index, entry in enumerate(entries):
            name = clean_name(entry.name)
            if not self._wanted(name):
                continue
            progress = start + index * share
            try:
                data = self._read(entry, depth)
                members = _list_archive(name, data)
            except _TooMuchError:
                raise
            except (BadInputError, *DAMAGE) as error:
                problem = error if isinstance(error, BadInputError) else explain_damage(error)
                self._report.error(name, None, problem.message, problem.remedy)
            else:
                if members is None:
                    yield Source(name, data, progress)
                else:
                    yield from self.unpack(members, depth=depth + 1, start=progress, share=share)

    def _read(self, entry: Entry, depth: int) -> bytes:
        """Count bytes as they come, since the sizes that an archive declares may be false."""
        check_depth(depth)
        self._files += 1
        if self._files > limits.FILES:
            raise _TooMuchError(f"There are over {limits.FILES:,} files.", "Join the documents into fewer files.")
        buffer = io.BytesIO()
        with entry.open() as stream:
            while chunk := stream.read(limits.MEGABYTE):
                self._bytes += buffer.write(chunk)
                if self._bytes > limits.TOTAL_BYTES:
                    size = limits.TOTAL_BYTES // limits.MEGABYTE
                    raise _TooMuchError(f"The files come to over {size:,} MB unpacked.", "Import them in parts.")
                if buffer.tell() > limits.FILE_BYTES:
                    size = limits.FILE_BYTES // limits.MEGABYTE
                    raise BadInputError(f"The file is over {size:,} MB unpacked.", "Split it into smaller files.")
        return buffer.getvalue()


def _list_folder(folder: Path, prefix: str, visited: set[Path]) -> Iterator[Entry]:
    visited.add(folder.resolve())
    with os.scandir(folder) as listing:
        # Only a corpus has more files than are sorted at once, and its order does not matter.
        while items := sorted(islice(listing, limits.FILES), key=lambda item: item.name):
            for item in items:
                if _is_litter(item.name):
                    continue
                if not item.is_dir():
                    yield Entry(prefix + item.name, partial(_open, item.path))
                elif Path(item).resolve() not in visited:  # Links may form a loop.
                    yield from _list_folder(Path(item), f"{prefix}{item.name}/", visited)


def _list_archive(name: str, data: bytes) -> list[Entry] | None:
    """Return what a gzip, zip or tar file holds, or None for any other file."""
    if data.startswith(b"\x1f\x8b"):
        return [Entry(name, partial(gzip.GzipFile, fileobj=io.BytesIO(data)))]
    members: list[Entry]
    if is_zip(name, data):
        zipped = zipfile.ZipFile(io.BytesIO(data))
        members = [Entry(info.filename, partial(open_zipped, zipped, info)) for info in zipped.infolist()]
    elif is_tar(data):
        tarred = tarfile.TarFile(fileobj=io.BytesIO(data))
        members = [Entry(info.name, partial(open_tarred, tarred, info)) for info in tarred if not info.isdir()]
        # tarfile takes a cut between two members, or a damaged header, for the end of the archive.
        if not data.startswith(bytes(tarfile.BLOCKSIZE), tarred.offset):
            raise EOFError("the archive is damaged or cut short")
    else:
        return None
    entries = [Entry(inner, member.open) for member in members if (inner := name_member(name, member.name))]
    return sorted(entries, key=lambda entry: entry.name)


def _is_litter(path: str) -> bool:
    return any(part in _LITTER or (part.startswith(".") and part.strip(".")) for part in path.lower().split("/"))


def _open(path: Path | str) -> AbstractContextManager[_Stream]:
    if not stat.S_ISREG(os.stat(path).st_mode):  # Reading a pipe or a device might never end.
        raise BadInputError("This is not an ordinary file.", "Give the file itself.")
    return open(path, "rb", buffering=0)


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
