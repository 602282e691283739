"""The files that are read whole: all but the documents and the knowledge base, which may be of any size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.sources import Source
from kbpassess.formats.streams import Member, TooMuchError, Walk


def read_sources(path: Path, report: Report, *, wanted: Callable[[str], bool]) -> Iterator[Source]:
    """Yield every file at or under `path`, in order of name. Those not `wanted` are not opened."""
    walk = Walk(path, report, wanted=wanted)
    return read_members(walk, walk)


def read_members(walk: Walk, members: Iterable[Member]) -> Iterator[Source]:
    # An archive gives its files in the order of packing, which must not change the order of runs or key rows.
    for _, together in groupby(_read_members(walk, members), key=lambda read: read[0]):
        yield from sorted((source for _, source in together), key=lambda source: source.name)


def join_chunks(chunks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limits.FILE_BYTES:
            size = limits.FILE_BYTES // limits.MEGABYTE
            raise BadInputError(f"The file is over {size:,} MB unpacked.", "Split it into smaller files.")
    return bytes(data)


def check_count(files: int) -> None:
    if files > limits.FILES:
        raise TooMuchError(f"There are over {limits.FILES:,} files besides documents.", "Put documents under docs/.")


def _read_members(walk: Walk, members: Iterable[Member]) -> Iterator[tuple[int, Source]]:
    total = 0

    def measure(chunk: bytes) -> bytes:
        nonlocal total
        total += len(chunk)
        if total > limits.TOTAL_BYTES:
            size = limits.TOTAL_BYTES // limits.MEGABYTE
            raise TooMuchError(f"The files come to over {size:,} MB unpacked.", "Import them in parts.")
        return chunk

    for count, member in enumerate(members, 1):
        with walk.guard(member.name):
            check_count(count)
            yield walk.index, Source(member.name, join_chunks(map(measure, walk.read_chunks(member))), walk.share)
