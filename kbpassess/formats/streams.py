"""The files in a folder or an archive, as streams. Nothing is extracted, so a path in an archive is only a label."""

import bz2
import gzip
import io
import lzma
import math
import os
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from kbpassess.formats import limits, sources
from kbpassess.formats.problems import BadInputError, Report

_HEAD_BYTES = 2**16
# bzip2 gives nothing until it has seen a whole block, which is up to 900 kB.
_BUFFER_BYTES = limits.MEGABYTE
_TAR_HEADER_BYTES = limits.MEGABYTE
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (*sources.DAMAGE, lzma.LZMAError)


class TooMuchError(BadInputError):
    """Ends the whole walk, where other problems end one file."""


class _Reader(io.BufferedReader):
    """zipfile and tarfile hold an index or a header in memory, however large it claims to be."""

    _allowance = math.inf

    @contextmanager
    def allow(self, size: int) -> Iterator[None]:
        self._allowance = size
        try:
            yield
        finally:
            self._allowance = math.inf

    def read(self, size: int | None = -1, /) -> bytes:
        self._allowance -= max(size or 0, 0)
        if self._allowance < 0:
            raise BadInputError(
                "The archive's list of files, or a header in it, is too long.", "Pack it again as a tgz."
            )
        return super().read(size)


@dataclass(frozen=True, slots=True)
class Member:
    """A file that is open until the walk moves on. `stored` may be compressed, while `head` is its start unpacked."""

    name: str
    stored: _Reader
    head: bytes

    @property
    def encoding(self) -> str:
        return "utf-16" if self.head.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"

    @property
    def sample(self) -> str:
        return self.head.decode(self.encoding, errors="replace").lstrip("\ufeff")

    def unpack(self) -> _Reader:
        decompress = _choose_decompressor(self.stored.peek())
        return _Reader(decompress(self.stored), _HEAD_BYTES) if decompress else self.stored

    def read_lines(self, report: Report) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, trimmed and numbered."""
        return ((number, line) for number, raw in self.read_raw_lines(report) if (line := raw.strip()))

    def read_raw_lines(self, report: Report) -> Iterator[tuple[int, str]]:
        # Bad bytes are let through at first, so that the report can give their line.
        text = io.TextIOWrapper(self.unpack(), encoding=self.encoding, errors="surrogateescape")
        for number, raw in enumerate(iter(partial(text.readline, limits.ENTRY_LENGTH), ""), 1):
            if len(raw) == limits.ENTRY_LENGTH:
                message = f"The line has over {limits.ENTRY_LENGTH:,} characters."
                raise BadInputError(message, "Put each entry or triple on a line of its own.", number)
            try:
                raw.encode()
            except UnicodeEncodeError:
                report.error(self.name, number, "The line is not text in UTF-8.", "Save the file in UTF-8.")
            else:
                yield number, raw.lstrip("\ufeff")


class Walk:
    """Goes through a path's files once. Those not `wanted` are not opened."""

    def __init__(self, path: Path, report: Report, *, wanted: Callable[[str], bool]) -> None:
        self._path = path
        self._report = report
        self._wanted = wanted
        self._done = 0
        self._size = 0
        self._unpacked = 0
        self._file: Any = None
        self.index = 0
        """How many files on disk came before the one that is open."""
        self.unreadable: set[str] = set()
        self.stopped = False

    @property
    def position(self) -> int:
        """How many bytes on disk have been read."""
        return self._done + self._offset

    @property
    def share(self) -> float:
        """How much of the walk is done, with every file on disk counting alike."""
        return min((self.index + self._offset / (self._size or 1)) / self._count, 1.0)

    @property
    def _offset(self) -> int:
        return 0 if self._file is None or self._file.closed else int(self._file.tell())

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in sources.list_files(self._path)) or 1

    def __iter__(self) -> Iterator[Member]:
        with self.guard(self._path.name):
            for self.index, entry in enumerate(sources.list_files(self._path)):  # noqa: B020
                if self._wanted(name := sources.clean_name(entry.name)):
                    with self.guard(name), entry.open() as self._file:
                        self._size = os.fstat(self._file.fileno()).st_size
                        yield from self._descend(name, self._file, depth=0)
                    self._done, self._size = self._done + self._size, 0
                if self.stopped:
                    return

    @contextmanager
    def guard(self, name: str) -> Iterator[None]:
        """Report a file that cannot be read to its end, and carry on."""
        try:
            yield
        except (BadInputError, *_DAMAGE) as error:
            problem = error if isinstance(error, BadInputError) else sources.explain_damage(error)
            self._report.error(name, problem.line, problem.message, problem.remedy)
            self.stopped |= isinstance(error, TooMuchError)
            if len(self.unreadable) < limits.FILES:
                self.unreadable.add(name)

    def read_chunks(self, member: Member) -> Iterator[bytes]:
        """Count bytes as they come, since gzip declares no size that can be trusted."""
        stream = member.unpack()
        while chunk := stream.read(limits.MEGABYTE):
            if stream is not member.stored:
                self._count_unpacked(len(chunk))
            yield chunk

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > limits.TOTAL_BYTES + limits.EXPANSION * (self._done + self._size):
            message = f"The files unpack to over {limits.EXPANSION} times their size, as real text never does."
            raise TooMuchError(message, "If they are sound, unpack them and import the folder.")

    def _descend(self, name: str, stream: Any, depth: int) -> Iterator[Member]:
        stored = _Reader(stream, _BUFFER_BYTES)
        start = stored.peek()
        decompress = _choose_decompressor(start)
        depth += bool(decompress)
        sources.check_depth(depth)
        member = Member(
            name, stored, decompress(io.BytesIO(start)).read(_HEAD_BYTES) if decompress else start[:_HEAD_BYTES]
        )
        if _choose_decompressor(member.head):  # Some downloads are compressed a second time on their way.
            with self._copy(member) as copy:
                yield from self._descend(name, copy, depth)
            return
        if sources.is_zip(name, member.head):
            entries = self._list_zip(member, seekable=depth == 0)
        elif sources.is_tar(member.head):
            entries = self._list_tar(member)
        else:
            yield member
            return
        for entry in entries:
            inner = sources.name_member(name, entry.name)
            if inner and self._wanted(inner := sources.clean_name(inner)):
                with self.guard(inner), entry.open() as opened:
                    yield from self._descend(inner, opened, depth + 1)
            if self.stopped:
                return

    @contextmanager
    def _copy(self, member: Member) -> Iterator[_Reader]:
        with tempfile.TemporaryFile() as copy:
            for chunk in self.read_chunks(member):
                copy.write(chunk)
                if copy.tell() > limits.TOTAL_BYTES:
                    message = f"The archive is packed again, and over {limits.TOTAL_BYTES // limits.MEGABYTE:,} MB."
                    raise BadInputError(message, "Give it by itself.")
            copy.flush()
            copy.raw.seek(0)
            yield _Reader(copy.raw)

    def _list_zip(self, member: Member, *, seekable: bool) -> Iterator[sources.Entry]:
        with ExitStack() as stack:
            # A zip's index is at its end, and seeking within another archive means unpacking it again.
            file = member.stored if seekable else stack.enter_context(self._copy(member))
            with file.allow(limits.INDEX_BYTES):
                archive = stack.enter_context(zipfile.ZipFile(file))
            for info in archive.infolist():
                self._count_unpacked(info.file_size + tarfile.BLOCKSIZE)  # zipfile never yields more than that.
                yield sources.Entry(info.filename, partial(sources.open_zipped, archive, info))

    def _list_tar(self, member: Member) -> Iterator[sources.Entry]:
        stream = member.unpack()
        with stream.allow(_TAR_HEADER_BYTES):
            archive = tarfile.TarFile(fileobj=stream)
        with archive:
            while info := _read_header(archive, stream):
                if archive.offset <= info.offset:  # A negative size would lead back to the same header for ever.
                    raise EOFError("the archive is damaged")
                self._count_unpacked(max(info.size, archive.offset - info.offset))
                if not info.isdir():
                    yield sources.Entry(info.name, partial(sources.open_tarred, archive, info))
            # tarfile takes a cut between members, or a damaged header, for the end. A true end has two blank blocks.
            if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("the archive is damaged or cut short")
            stream.read(limits.MEGABYTE)  # gzip checks its checksum only once it is read past the padding.


def _read_header(archive: Any, stream: _Reader) -> tarfile.TarInfo | None:
    # tarfile would remember every file of a corpus.
    archive.members.clear()
    archive.pax_headers.clear()
    with stream.allow(_TAR_HEADER_BYTES):
        info: tarfile.TarInfo | None = archive.next()
    return info


def _choose_decompressor(start: bytes) -> Callable[[Any], Any] | None:
    return next((decompress for magic, decompress in _COMPRESSIONS.items() if start.startswith(magic)), None)
