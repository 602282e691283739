"""The files in a folder or an archive, as streams: unlike an evaluation's other files, a base may not fit in memory."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kbpassess.formats import limits, sources
from kbpassess.formats.problems import BadInputError, Report

_HEAD_BYTES = 2**16
# bzip2 gives nothing until it has seen a whole block, which is up to 900 kB.
_BUFFER_BYTES = limits.MEGABYTE
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (*sources.DAMAGE, lzma.LZMAError)


@dataclass(frozen=True, slots=True)
class Member:
    """A file that is open until the walk moves on. `stored` may be compressed, while `head` is its start unpacked."""

    name: str
    stored: io.BufferedReader
    head: bytes

    @property
    def encoding(self) -> str:
        return "utf-16" if self.head.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"

    @property
    def sample(self) -> str:
        return self.head.decode(self.encoding, errors="replace").lstrip("\ufeff")

    def unpack(self) -> io.BufferedReader:
        decompress = _choose_decompressor(self.stored.peek())
        return io.BufferedReader(decompress(self.stored), _HEAD_BYTES) if decompress else self.stored

    def read_lines(self, report: Report) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, trimmed and numbered."""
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
                if line := raw.lstrip("\ufeff").strip():
                    yield number, line


class Walk:
    """Goes through a path's files once, under the names that `read_sources` gives them."""

    def __init__(self, path: Path, report: Report, *, wanted: Callable[[str], bool]) -> None:
        self._path = path
        self._report = report
        self._wanted = wanted
        self._done = 0
        self._file: Any = None
        self.unreadable: list[str] = []

    @property
    def position(self) -> int:
        """How many bytes on disk have been read."""
        return self._done + (0 if self._file is None or self._file.closed else int(self._file.tell()))

    def __iter__(self) -> Iterator[Member]:
        with self.guard(self._path.name):
            for entry in sources.list_files(self._path):
                if self._wanted(name := sources.clean_name(entry.name)):
                    with self.guard(name), entry.open() as self._file:
                        yield from self._descend(name, self._file, depth=0)
                    self._done += (self._path / entry.name if self._path.is_dir() else self._path).stat().st_size

    @contextmanager
    def guard(self, name: str) -> Iterator[None]:
        """Report a file that cannot be read to its end, and carry on."""
        try:
            yield
        except (BadInputError, *_DAMAGE) as error:
            problem = error if isinstance(error, BadInputError) else sources.explain_damage(error)
            self._report.error(name, problem.line, problem.message, problem.remedy)
            self.unreadable.append(name)

    def _descend(self, name: str, stream: Any, depth: int) -> Iterator[Member]:
        sources.check_depth(depth)
        stored = io.BufferedReader(stream, _BUFFER_BYTES)
        start = stored.peek()
        decompress = _choose_decompressor(start)
        member = Member(
            name, stored, decompress(io.BytesIO(start)).read(_HEAD_BYTES) if decompress else start[:_HEAD_BYTES]
        )
        if sources.is_zip(name, member.head):
            entries = _list_zip(member, seekable=depth == 0 and not decompress)
        elif sources.is_tar(member.head):
            entries = _list_tar(member)
        else:
            yield member
            return
        for entry in entries:
            inner = sources.name_member(name, entry.name)
            if inner and self._wanted(inner := sources.clean_name(inner)):
                with self.guard(inner), entry.open() as opened:
                    yield from self._descend(inner, opened, depth + 1)


def _choose_decompressor(start: bytes) -> Callable[[Any], Any] | None:
    return next((decompress for magic, decompress in _COMPRESSIONS.items() if start.startswith(magic)), None)


def _list_zip(member: Member, *, seekable: bool) -> Iterator[sources.Entry]:
    with ExitStack() as stack:
        file: Any = member.stored
        if not seekable:  # A zip's index is at its end, and seeking within another archive means unpacking it again.
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(member.unpack(), file)
        archive = stack.enter_context(zipfile.ZipFile(file))
        for info in archive.infolist():
            yield sources.Entry(info.filename, partial(sources.open_zipped, archive, info))


def _list_tar(member: Member) -> Iterator[sources.Entry]:
    stream = member.unpack()
    with tarfile.TarFile(fileobj=stream) as archive:
        for info in archive:
            if not info.isdir():
                yield sources.Entry(info.name, partial(sources.open_tarred, archive, info))
        # tarfile takes a cut between members, or a damaged header, for the end. A true end has a second blank block.
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("the archive is damaged or cut short")
