"""Reading an evaluation folder, an archive of one, or files picked one by one."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from kbpassess.formats.bases import BaseFiles, find_base
from kbpassess.formats.cited import collect_cited
from kbpassess.formats.cold_start.folder import settle_cold_start
from kbpassess.formats.column_maps import Choices
from kbpassess.formats.contents import Contents
from kbpassess.formats.corpus import Corpus
from kbpassess.formats.documents import Document, read_document_table, read_documents
from kbpassess.formats.exports.history import read_history
from kbpassess.formats.exports.keys import read_key_table
from kbpassess.formats.exports.recognising import recognise_export
from kbpassess.formats.keys import KeyFile, read_key
from kbpassess.formats.kinds import (
    JUDGMENTS,
    LINKING,
    SLOT_FILLING,
    Kind,
    recognise_content,
    recognise_name,
    settle_task,
)
from kbpassess.formats.links.mention_tables import recognise_mentions
from kbpassess.formats.links.parts import LinkParts
from kbpassess.formats.mapped_tables import RunTables
from kbpassess.formats.own_tables import LoadDocuments, OwnRuns, recognise_own
from kbpassess.formats.pairs import read_known, read_pairs
from kbpassess.formats.problems import BadInputError, Origin, quote
from kbpassess.formats.queries import read_queries
from kbpassess.formats.runs import RunFile, read_run
from kbpassess.formats.settling import name_runs, settle_year, warn_of_duplicates
from kbpassess.formats.slot_tables import read_slots
from kbpassess.formats.sources import Source
from kbpassess.formats.text import decode, split_lines
from kbpassess.formats.whole_files import read_sources
from validation.layouts import DEFAULT_YEAR, LAYOUTS
from validation.records import Pair, Query

_EXPECTED = "Give TAC queries, source documents, runs, a key, gold links or a knowledge base."


def read_folder(
    path: Path,
    *,
    year: int | None = None,
    without_key: bool = False,
    without_documents: bool = False,
    extras: Iterable[tuple[Path, Kind]] = (),
    queries: Mapping[str, Query] | None = None,
    load_documents: LoadDocuments = lambda docids: {},
    list_needed: Callable[[], set[str]] = set,
    choices: Choices | None = None,
    progress: Callable[[float, str], None] = lambda share, file: None,
) -> Contents:
    """Read everything at `path`. Bad input never raises: it goes into the report.

    `year` is the layout that the evaluation already has. `progress` is told the share done and the file now being read.
    `extras` are files from elsewhere, of a known kind. A knowledge base is found, but not read.
    Runs that come as tables are matched to the `queries` that the evaluation already has, and their quotes are also
    looked for in the documents that `load_documents` returns for some ids. `choices` say what their columns hold.
    Of a large corpus, only the documents that the files cite or that `list_needed` names are kept.
    """
    optional = {**dict.fromkeys(JUDGMENTS, without_key), Kind.DOCUMENTS: without_documents}
    optional[Kind.DOCUMENT_TABLE] = without_documents
    collector = _Collector({kind for kind, off in optional.items() if off}, find_base(path), choices or Choices())
    corpus = Corpus(path, collector.report, wanted=collector.wants, recognise=_recognise, progress=progress)
    for source in corpus.read_others():
        collector.add(source)
    for extra, kind in extras:
        for source in read_sources(extra, collector.report, wanted=lambda name: True):
            collector.add(source, kind)
    collector.read_run_tables()
    if not without_documents:
        collector.add_corpus(corpus, list_needed)
    contents = collector.finish(path.name or str(path), year, queries or {}, load_documents)
    # Its readers refer back to it, a cycle that would keep every line in memory long after the caller is done.
    vars(collector).clear()
    return contents


def _recognise(name: str, data: bytes) -> Kind:
    declared = recognise_name(name)
    table = recognise_export(name, data, declared) or recognise_mentions(name, data, declared)
    return table or recognise_own(name, data, declared) or declared or recognise_content(name, data)


class _Collector:
    """Reads files in any order, and then settles what depends on all of them: the year and the names of runs."""

    def __init__(self, unwanted: set[Kind], base: BaseFiles | None, choices: Choices) -> None:
        self._contents = Contents(base=base)
        self.report = self._contents.report
        self._unwanted = unwanted
        self._first_files: dict[Kind, str] = {}
        self._links = LinkParts(self._contents, without_gold=Kind.LINKS in unwanted)
        self._unrelated: list[str] = []
        self._queries: dict[tuple[str, str], Query] = {}
        self._pairs: dict[Pair, Origin] = {}
        self._runs: list[RunFile] = []
        self._keys: list[KeyFile] = []
        self._readers: dict[Kind, Callable[[str, str], None]] = {
            Kind.QUERIES: self._add_queries,
            Kind.DOCUMENTS: lambda text, file: self._add_documents(read_documents(text, file, self.report), file),
            Kind.RUN: lambda text, file: self._runs.append(read_run(split_lines(text), file, self.report)),
            Kind.KEY: lambda text, file: self._keys.append(read_key(split_lines(text), file, self.report)),
            Kind.PAIRS: self._add_pairs,
            Kind.KNOWN: self._add_known,
            Kind.MENTIONS: self._links.add_mentions,
            Kind.REGIONS: self._links.add_regions,
            Kind.LINKS: self._links.add_gold,
            Kind.LINK_RUN: self._links.add_run,
        }
        self._own_runs = OwnRuns(self._contents)
        self._run_tables = RunTables(self._contents, choices)
        self._table_readers: dict[Kind, Callable[[bytes, str], None]] = {
            Kind.RUN_TABLE: self._run_tables.add,
            Kind.COLUMNS: self._run_tables.add_names,
            Kind.MENTION_TABLE: self._links.add_table,
            Kind.SLOTS: self._add_slots,
            Kind.KEY_TABLE: lambda data, file: self._keys.append(read_key_table(file, data, self.report)),
            Kind.LINK_TABLE: self._links.add_exported,
            Kind.HISTORY: self._add_history,
            Kind.DOCUMENT_TABLE: lambda data, f: self._add_documents(read_document_table(data, f, self.report), f),
        }

    def wants(self, name: str) -> bool:
        kind = recognise_name(name)
        if kind is Kind.BASE or (self._contents.base and self._contents.base.holds(name)):
            return False
        if kind is Kind.UNRELATED:
            self._unrelated.append(name)
        return kind is not Kind.UNRELATED and (kind is Kind.LINKS or kind not in self._unwanted)

    def add(self, source: Source, given: Kind | None = None) -> None:
        try:
            kind = given or _recognise(source.name, source.data)
            if kind is Kind.UNRELATED:
                if not self._run_tables.offer(source.data, source.name):
                    self._unrelated.append(source.name)
            elif kind in self._table_readers and kind not in self._unwanted:
                self._first_files.setdefault(kind, source.name)
                self._table_readers[kind](source.data, source.name)
            elif given or kind not in self._unwanted:
                text = decode(source.data)
                kind = settle_task(kind, text)
                self._first_files.setdefault(kind, source.name)
                self._readers[kind](text, source.name)
            elif kind is Kind.LINKS:
                self._links.add_withheld_gold(source.data, source.name)
        except BadInputError as error:
            self.report.error(source.name, error.line, error.message, error.remedy)

    def read_run_tables(self) -> None:
        if self._contents.base or self._first_files.keys() & LINKING:
            self._unrelated += self._run_tables.withdraw_offers()
        self._own_runs.take(self._run_tables.read(beside_tac_files=bool(self._runs or self._keys)))

    def add_corpus(self, corpus: Corpus, list_needed: Callable[[], set[str]]) -> None:
        def list_cited() -> set[str]:
            responses = [line.response for run in self._runs for line in run.lines]
            responses += [row.response for key in self._keys for _, row in key.rows]
            cited = collect_cited(responses, [*self._queries.values(), *self._links.list_mentions()])
            return cited | self._own_runs.list_cited() | list_needed()

        if corpus.found:
            self._first_files.setdefault(Kind.DOCUMENTS, "")
        for (file, line), document in corpus.read(list_cited):
            self._add_documents([(line, document)], file)

    def finish(self, name: str, year: int | None, queries: Mapping[str, Query], load: LoadDocuments) -> Contents:
        contents = self._contents
        contents.year = settle_year(year, self._runs, self._keys, self.report)
        contents.queries = list(self._queries.values())
        if self._own_runs:
            contents.year = contents.year or DEFAULT_YEAR
            self._runs += self._own_runs.finish(LAYOUTS[contents.year], queries, load)
        contents.pairs = list(self._pairs) or None
        contents.pair_origins = list(self._pairs.values())
        contents.key_files = [key.file for key in self._keys]
        contents.key = [row for key in self._keys for _, row in key.rows]
        contents.key_origins = [Origin(key.file, number) for key in self._keys for number, _ in key.rows]
        name_runs(self._runs, contents)
        settle_cold_start(contents)
        warn_of_duplicates(contents)
        self._links.finish()
        self._keep_tasks_apart()

        found = bool(self._first_files or contents.mentions or self._own_runs or contents.base)
        complain = self.report.note if found else self.report.error
        for file in self._unrelated:
            complain(file, None, "This is not a file of an evaluation, so it was passed over.", _EXPECTED)
        if not found and not self.report.failed:
            self.report.error(name, None, "There is nothing to read here.", _EXPECTED)
        return contents

    def _keep_tasks_apart(self) -> None:
        slots, links = (
            [f for kind, f in self._first_files.items() if kind in task] for task in (SLOT_FILLING, LINKING)
        )
        # A file too damaged to tell its task passes for slot filling. Its own error says more than this one would.
        if slots and links and not self.report.failed:
            message = f"The file is for entity linking, but {slots[0]} is for slot filling."
            self.report.error(links[0], None, message, "Keep each task's files in an evaluation of their own.")
        elif slots and not links and (base := self._contents.base):
            message = "Slot filling uses no knowledge base, so it was passed over."
            self.report.note(min(base.names), None, message, "List the fillers that it holds in known.tsv.")
            self._contents.base = None

    def _add_queries(self, text: str, file: str) -> None:
        for line, query in read_queries(text, file, self.report):
            if (query.id, query.group) not in self._queries:
                self._queries[query.id, query.group] = query
                self._contents.query_origins.append(Origin(file, line))
            elif self._queries[query.id, query.group] != query:
                self.report.error(file, line, f"Two different queries have the id {query.id}.", "Keep one query.")

    def _add_slots(self, data: bytes, file: str) -> None:
        defined = {slot.name: slot for slot in self._contents.slots}
        for slot in read_slots(file, data, self.report):
            if defined.setdefault(slot.name, slot) != slot:
                message = f"Another file defines the slot {quote(slot.name)} differently."
                self.report.error(file, None, message, "Keep one definition.")
        self._contents.slots = list(defined.values())

    def _add_history(self, data: bytes, file: str) -> None:
        history, earlier = read_history(file, data, self.report), self._contents.history
        if earlier and [step for _, step in earlier.steps] != [step for _, step in history.steps]:
            raise BadInputError(f"{earlier.file} is another history.", "Keep one of them.")
        self._contents.history = history

    def _add_documents(self, documents: Iterable[tuple[int, Document]], file: str) -> None:
        for line, (docid, document) in documents:
            if self._contents.documents.setdefault(docid, document) != document:
                message = f"Two different documents have the id {quote(docid)}."
                self.report.error(file, line, message, "Keep the one that the runs' offsets refer to.")

    def _add_pairs(self, text: str, file: str) -> None:
        for line, pair in read_pairs(split_lines(text), file, self.report):
            self._pairs.setdefault(pair, Origin(file, line))

    def _add_known(self, text: str, file: str) -> None:
        for line, known in read_known(split_lines(text), file, self.report):
            self._contents.known.append(known)
            self._contents.known_origins.append(Origin(file, line))
