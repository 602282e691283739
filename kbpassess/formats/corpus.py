"""A folder's documents, which may be millions. They are read last, once the other files have said which are cited."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from kbpassess.formats import limits
from kbpassess.formats.documents import Document, read_document_table, read_documents, stream_documents
from kbpassess.formats.kinds import Kind, recognise_name
from kbpassess.formats.problems import BadInputError, Origin, Report
from kbpassess.formats.sources import Source
from kbpassess.formats.streams import Member, TooMuchError, Walk
from kbpassess.formats.text import decode
from kbpassess.formats.whole_files import check_count, join_chunks, read_members

_ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)
_TABLE = re.compile(r"\.(?:csv|tsv|xlsx)(?:\.gz)?$", re.IGNORECASE)
_MARKUP_START = re.compile(r"\s*<doc[\s>]", re.IGNORECASE)
_TELL_EVERY = 2000
_LATER = (
    "When later runs, keys or queries cite others, import the corpus again: "
    "it then also keeps those that the evaluation cites."
)


class Corpus:
    """Walks a path twice: for all but its documents, and then for those. `recognise` tells a file by its start."""

    def __init__(
        self,
        path: Path,
        report: Report,
        *,
        wanted: Callable[[str], bool],
        recognise: Callable[[str, bytes], Kind],
        progress: Callable[[float, str], None],
    ) -> None:
        self._path = path
        self._report = report
        self._wanted = wanted
        self._recognise = recognise
        self._progress = progress
        self._first = Walk(path, report, wanted=self._wants_first)
        self._others: set[str] = set()
        self._put_off_count = 0
        self.found = False

    def read_others(self) -> Iterator[Source]:
        for source in read_members(self._first, (member for member in self._first if not self._put_off(member))):
            self._progress(source.progress / 2, source.name)
            yield source

    def read(self, list_cited: Callable[[], set[str]]) -> list[tuple[Origin, Document]]:
        """Return all the documents of a small collection, and the cited ones of a large one."""
        if not self.found or self._first.stopped:
            return []
        done = self._others | self._first.unreadable
        walk = Walk(self._path, self._report, wanted=lambda name: name not in done)
        sieve = _Sieve(list_cited)
        for member in walk:
            with walk.guard(member.name):
                for line, document in _read_member(walk, member, self._report):
                    if sieve.seen % _TELL_EVERY == 0:
                        self._progress((1 + walk.share) / 2, member.name)
                    sieve.add(member.name, line, document)
        if passed := sieve.seen - len(sieve.kept):
            message = (
                f"Of {sieve.seen:,} documents, too many to keep whole, {len(sieve.kept):,} are cited and were kept, "
                f"and {passed:,} were passed over."
            )
            self._report.warn(self._path.name, None, message, _LATER)
        return sieve.kept

    def _wants_first(self, name: str) -> bool:
        is_declared = recognise_name(name) is Kind.DOCUMENTS
        if not self._wanted(name):
            if not is_declared:
                self._others.add(name)
                check_count(len(self._others))
            return False
        if is_declared and not _ARCHIVE.search(name):
            self.found = True
            return False
        return True

    def _put_off(self, member: Member) -> bool:
        if is_documents := self._shows_documents(member):
            self.found = True
            self._put_off_count += 1
            if self._put_off_count % _TELL_EVERY == 0:
                self._progress(self._first.share / 2, member.name)
        else:
            self._others.add(member.name)
        return is_documents

    def _shows_documents(self, member: Member) -> bool:
        if declared := recognise_name(member.name):
            return declared is Kind.DOCUMENTS
        if _MARKUP_START.match(sample := member.sample):  # Spares millions of files the slower tests.
            return True
        try:
            return self._recognise(member.name, sample.encode()) in (Kind.DOCUMENTS, Kind.DOCUMENT_TABLE)
        except BadInputError:  # It is reported once the file has been read whole.
            return False


class _Sieve:
    """Keeps every document until there are too many, and from then on only the cited ones."""

    def __init__(self, list_cited: Callable[[], set[str]]) -> None:
        self._list_cited = list_cited
        self._cited: set[str] | None = None
        self._length = 0
        self.seen = 0
        self.kept: list[tuple[Origin, Document]] = []

    def add(self, file: str, line: int, document: Document) -> None:
        self.seen += 1
        if self._cited is not None and document[0] not in self._cited:
            return
        self.kept.append((Origin(file, line), document))
        self._length += len(document[1])
        if self._cited is None and (self.seen > limits.WHOLE_DOCUMENTS or self._length > limits.WHOLE_LENGTH):
            self._cited = self._list_cited()
            self.kept = [(origin, kept) for origin, kept in self.kept if kept[0] in self._cited]
            self._length = sum(len(text) for _, (_, text) in self.kept)
        if self._length > limits.TOTAL_BYTES or len(self.kept) > limits.LINES:
            size = limits.TOTAL_BYTES // limits.MEGABYTE
            message = f"The cited documents come to over {size:,} MB, or number over {limits.LINES:,}."
            raise TooMuchError(message, "Import the corpus in parts.")


def _read_member(walk: Walk, member: Member, report: Report) -> Iterable[tuple[int, Document]]:
    chunks = walk.read_chunks(member)
    if _TABLE.search(member.name):
        return read_document_table(join_chunks(chunks), member.name, report)
    # Only a whole file shows whether it is in UTF-8 or Windows-1252, so one that fits is read whole.
    start = list(islice(chunks, limits.ENTRY_LENGTH // limits.MEGABYTE))
    if more := next(chunks, None):
        return stream_documents(chain(start, [more], chunks), member.encoding, member.name, report)
    return read_documents(decode(b"".join(start)), member.name, report)
