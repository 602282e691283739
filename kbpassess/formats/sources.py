"""The files in a folder or an archive. Archives are opened in memory, so a path inside one is only ever a label."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
_ZIPPED_DOCUMENTS = frozenset({".docx", ".jar", ".ods", ".odt", ".pptx", ".xlsx"})
# What the standard library raises for a cut, corrupt or encrypted archive.
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_REPACK = "Pack the files again as an ordinary zip or tgz."


class Source(NamedTuple):
    """A file, unpacked. `progress` is the share of the input that came before it."""

    name: str
    data: bytes
    progress: float


class _Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Entry(NamedTuple):
    name: str
    open: Callable[[], AbstractContextManager[_Stream]]


class _TooMuchError(BadInputError):
    """Ends the whole reading, where other problems end one file."""


def read_sources(path: Path, report: Report, *, wanted: Callable[[str], bool]) -> Iterator[Source]:
    """Yield every file at or under `path`, one at a time and in order of name. Those not `wanted` are not opened."""
    try:
        entries = list(_list_folder(path, "", set())) if path.is_dir() else [_Entry(path.name, partial(_open, path))]
        yield from _Unpacker(report, wanted).unpack(entries, depth=0, start=0.0, share=1.0)
    except _TooMuchError as error:
        report.error(path.name, None, error.message, error.remedy)
    except OSError as error:
        report.error(path.name, None, f"The folder cannot be listed: {error.strerror}.", "Check its permissions.")


class _Unpacker:
    def __init__(self, report: Report, wanted: Callable[[str], bool]) -> None:
        self._report = report
        self._wanted = wanted
        self._files = 0
        self._bytes = 0

    def unpack(self, entries: list[_Entry], *, depth: int, start: float, share: float) -> Iterator[Source]:
        share /= max(len(entries), 1)
        for index, entry in enumerate(entries):
            # A name that is not UTF-8 on disk could be neither shown nor stored.
            name = entry.name.encode(errors="replace").decode().replace("\0", "?")
            if not self._wanted(name):
                continue
            progress = start + index * share
            try:
                data = self._read(entry, depth)
                members = _list_archive(name, data)
            except _TooMuchError:
                raise
            except BadInputError as error:
                self._report.error(name, None, error.message, error.remedy)
            except _DAMAGE as error:
                reason = getattr(error, "strerror", None) or error
                self._report.error(name, None, f"The file cannot be opened: {reason}.", "Copy or pack it again.")
            else:
                if members is None:
                    yield Source(name, data, progress)
                else:
                    yield from self.unpack(members, depth=depth + 1, start=progress, share=share)

    def _read(self, entry: _Entry, depth: int) -> bytes:
        """Count bytes as they come, since the sizes that an archive declares may be false."""
        if depth > limits.NESTING:
            raise BadInputError(f"The file is packed in more than {limits.NESTING} layers of archives.", _REPACK)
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


def _list_folder(folder: Path, prefix: str, visited: set[Path]) -> Iterator[_Entry]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name):
            continue
        if not path.is_dir():
            yield _Entry(prefix + path.name, partial(_open, path))
        elif path.resolve() not in visited:  # Links may form a loop.
            yield from _list_folder(path, f"{prefix}{path.name}/", visited)


def _list_archive(name: str, data: bytes) -> list[_Entry] | None:
    """Return what a gzip, zip or tar file holds, or None for any other file."""
    if data.startswith(b"\x1f\x8b"):
        return [_Entry(name, partial(gzip.GzipFile, fileobj=io.BytesIO(data)))]
    members: list[_Entry]
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) and PurePosixPath(name).suffix.lower() not in _ZIPPED_DOCUMENTS:
        zipped = zipfile.ZipFile(io.BytesIO(data))
        members = [_Entry(info.filename, partial(_open_zipped, zipped, info)) for info in zipped.infolist()]
    elif data.startswith((b"ustar\0", b"ustar  \0"), 257):
        tarred = tarfile.TarFile(fileobj=io.BytesIO(data))
        members = [_Entry(info.name, partial(_open_tarred, tarred, info)) for info in tarred if not info.isdir()]
        # tarfile takes a cut between two members, or a damaged header, for the end of the archive.
        if not data.startswith(bytes(tarfile.BLOCKSIZE), tarred.offset):
            raise EOFError("the archive is damaged or cut short")
    else:
        return None
    paths = ((member.name.replace("\\", "/").removeprefix("./"), member) for member in members)
    entries = [_Entry(f"{name}/{path}", member.open) for path, member in paths if not _is_litter(path)]
    return sorted((entry for entry in entries if not entry.name.endswith("/")), key=lambda entry: entry.name)


def _is_litter(path: str) -> bool:
    return any(part in _LITTER or (part.startswith(".") and part.strip(".")) for part in path.lower().split("/"))


def _open(path: Path) -> AbstractContextManager[_Stream]:
    if path.exists() and not path.is_file():  # Reading a pipe or a device might never end.
        raise BadInputError("This is not an ordinary file.", "Give the file itself.")
    return path.open("rb")


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> AbstractContextManager[_Stream]:
    if info.flag_bits & 1:
        raise BadInputError("The file is protected by a password.", _REPACK)
    # zipfile inflates the other methods in one piece, whatever size is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError("The file is compressed by a method other than Deflate.", _REPACK)
    return archive.open(info)


def _open_tarred(archive: tarfile.TarFile, info: tarfile.TarInfo) -> AbstractContextManager[_Stream]:
    stream = archive.extractfile(info) if info.isfile() else None
    if stream is None:
        raise BadInputError("The archive holds a link in place of this file.", "Pack it with tar --dereference.")
    return stream
