"""Finding the files of a knowledge base, and reading them as one."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from kbpassess.formats import limits
from kbpassess.formats.bases import json_lines, reference, tables, triples
from kbpassess.formats.bases.graph import Graph
from kbpassess.formats.bases.ids import SeenIds
from kbpassess.formats.bases.tables import is_table
from kbpassess.formats.kinds import Kind, recognise_markup, recognise_name
from kbpassess.formats.links.mention_tables import shows_mentions
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.streams import Member, Walk
from linking.records import Entry

Progress = Callable[[float, str], None]

_SIGNS: dict[str, Callable[[str], object]] = {
    "xml": reference.SIGN.search,
    "json": json_lines.shows_entries,
    "triples": triples.SIGN.search,
}
_READERS = {"xml": reference.read_entities, "json": json_lines.read_entries, "table": tables.read_entries}
FORMATS = "Give TAC's reference XML, N-Triples, or JSON Lines, CSV or TSV with an id and a name for each entry."
_TELL_EVERY = 2000
_STAGING_SHARE = 0.6
"""How much of the work on triples is done once they are all staged."""


@dataclass(frozen=True)
class BaseFiles:
    """The files at or under `path` that make up a base. `archives` are those that hold nothing else."""

    path: Path
    names: frozenset[str]
    archives: frozenset[str] = frozenset()

    @cached_property
    def checksum(self) -> str:
        """The same for the same files, whatever they are called and whichever folder or archive holds them."""
        digests = []
        for member in (walk := self._walk(Report())):
            with walk.guard(member.name):
                digests.append(hashlib.file_digest(member.stored, "sha256").digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()

    def copy(self, folder: Path) -> None:
        """Write the base's files alone into the folder, out of any archive, and numbered to keep their order."""
        for number, member in enumerate(self._walk(Report())):
            with folder.joinpath(f"{number:07}-{PurePosixPath(member.name).name[-60:]}").open("wb") as copy:
                shutil.copyfileobj(member.stored, copy)

    def holds(self, name: str) -> bool:
        return name in self.names or name in self.archives

    def read(self, report: Report, progress: Progress = lambda share, step: None) -> Iterator[Entry]:
        """Yield every entry. Bad input never raises: it goes into the report, so look there afterwards."""
        count = 0
        for count, entry in enumerate(self._read(report, progress), 1):  # noqa: B007
            yield entry
        if not count and not report.failed:
            report.error(self.path.name, None, "The knowledge base has no entry with a name.", FORMATS)

    def _read(self, report: Report, progress: Progress) -> Iterator[Entry]:
        walk, size = self._walk(report), self._measure_size()

        def tell(name: str, weight: float) -> None:
            progress(weight * min(walk.position / size, 1.0), f"Reading {name}")

        with closing(Graph()) as graph, closing(SeenIds(report)) as seen:
            for member in walk:
                with walk.guard(member.name):
                    layout = _choose_layout(member, report)
                    if layout == "triples":
                        graph.stage(triples.read_triples(member, report), partial(tell, member.name, _STAGING_SHARE))
                    elif layout:
                        for count, (line, entry) in enumerate(_READERS[layout](member, report)):
                            if count % _TELL_EVERY == 0:
                                tell(member.name, 1.0)
                            if seen.add(entry.id, member.name, line):
                                yield entry
            for count, (share, entry) in enumerate(graph.assemble(self.path.name, report)):
                if count % _TELL_EVERY == 0:
                    progress(_STAGING_SHARE + (1 - _STAGING_SHARE) * share, "Gathering each entry's triples")
                if seen.add(entry.id, self.path.name, None):
                    yield entry

    def _walk(self, report: Report) -> Walk:
        return Walk(self.path, report, wanted=self._wanted.__contains__)

    @cached_property
    def _wanted(self) -> set[str]:
        return {wrapper for name in self.names for wrapper in _list_wrappers(name)} | self.names

    def _measure_size(self) -> int:
        files = [self.path / name for name in self._wanted] if self.path.is_dir() else [self.path]
        return sum(file.stat().st_size for file in files if file.is_file()) or 1


def find_base(path: Path, *, is_given: bool = False) -> BaseFiles | None:
    """Find what lies under `kb/`, or else the loose files that are plainly a base. Only each file's start is read.

    A path that `is_given` as a base needs less to go by: if it is one table, its columns are not asked to prove it.
    """
    declared: set[str] = set()
    others: set[str] = set()  # Only what wraps them is noted, since a corpus may have millions of files.
    plain: set[str] = set()
    doubtful: set[str] = set()
    in_kb = path.is_dir() and path.resolve().name.lower() == "kb"

    def wants(name: str) -> bool:
        kind = recognise_name(name)
        if kind not in (None, Kind.BASE, Kind.UNRELATED):
            others.update(_list_wrappers(name))
        return kind in (None, Kind.BASE)

    takes_any_table = in_kb or (is_given and path.is_file())

    def sort(name: str, sample: str) -> None:
        if recognise_name(name) is Kind.BASE:
            declared.add(name)
        elif not in_kb and shows_mentions(name, sample):
            others.update(_list_wrappers(name))
        elif _recognise_layout(sample) or tables.shows_entries(name, sample) or (takes_any_table and is_table(name)):
            plain.add(name)
        elif recognise_markup(sample) or len(doubtful) > limits.FILES:
            others.update(_list_wrappers(name))
        else:
            doubtful.add(name)

    for member in (walk := Walk(path, Report(), wanted=wants)):
        sort(member.name, member.sample)
    for name in walk.unreadable:
        sort(name, "")

    # A damaged part must be reported when the base is read. Passed over, it would leave a hole that nobody notices.
    suffixes = {PurePosixPath(name).suffix for name in plain if not is_table(name)}
    damaged = {name for name in doubtful if in_kb or PurePosixPath(name).suffix in suffixes}
    names = declared or plain | damaged
    shared = others | {wrapper for name in (plain | doubtful) - names for wrapper in _list_wrappers(name)}
    archives = {wrapper for name in names for wrapper in _list_wrappers(name)} - shared
    return BaseFiles(path, frozenset(names), frozenset(archives)) if names else None


def _list_wrappers(name: str) -> Iterator[str]:
    while name := name.rpartition("/")[0]:
        yield name


def _recognise_layout(sample: str) -> str | None:
    return next((layout for layout, sign in _SIGNS.items() if sign(sample)), None)


def _choose_layout(member: Member, report: Report) -> str | None:
    """A file that is known to be part of a base needs less to go by: its reader will say what is wrong with it."""
    start = member.sample.lstrip()
    if layout := _recognise_layout(start) or ("json" if start.startswith(("{", "[")) else None):
        return layout
    if start and is_table(member.name):
        return "table"
    if all(line.startswith("#") for line in start.splitlines() if line.strip()):
        report.warn(member.name, None, "The file is empty.", "Copy it again, if it should hold entries.")
        return None
    raise BadInputError("The file is not part of a knowledge base in a known format.", FORMATS, 1)
