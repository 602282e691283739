"""Recognises people's own tables among an upload's files, and makes ordinary runs and queries of them."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from kbpassess.formats import documents, run_tables
from kbpassess.formats.citations import cite_answer, list_document_ids, warn_of_quote
from kbpassess.formats.contents import Contents
from kbpassess.formats.grids import is_workbook, peek_header
from kbpassess.formats.kinds import Kind, has_tac_rows, settle_task
from kbpassess.formats.mapped_tables import TABLE_SUFFIXES
from kbpassess.formats.problems import BadInputError, Origin, quote
from kbpassess.formats.run_tables import Answer
from kbpassess.formats.runs import RunFile
from kbpassess.formats.tables import mentions_slot
from kbpassess.formats.text import decode
from linking.names import fold
from validation.layouts import Layout
from validation.quotes import is_quote_lost
from validation.records import Query, RunLine
from validation.slots import find_entity_type

LoadDocuments = Callable[[set[str]], Mapping[str, str]]

_SAMPLE_LENGTH = 20_000
_SLOTS_FILE = re.compile(r"slots\.(?:csv|tsv|jsonl|xlsx)")
_DOCUMENTS_FILE = re.compile(r"(?:docs|documents|texts|corpus|articles)\.(?:csv|tsv|xlsx)")


def recognise_own(name: str, data: bytes, declared: Kind | None) -> Kind | None:
    """Return the kind of a table with a header, or None for any other file. TAC's files may have a heading too."""
    file = PurePosixPath(name.lower().removesuffix(".gz"))
    if declared is Kind.DOCUMENTS or (declared is None and _DOCUMENTS_FILE.fullmatch(file.name)):
        is_table = file.suffix in (".csv", ".tsv", ".xlsx")
        return Kind.DOCUMENT_TABLE if is_table else None
    if declared not in (None, Kind.RUN):
        return None
    is_slots = declared is None and _SLOTS_FILE.fullmatch(file.name)
    if is_workbook(name):
        return Kind.SLOTS if is_slots else Kind.RUN_TABLE
    try:
        text = decode(data)
    except BadInputError:
        return Kind.SLOTS if is_slots else None
    if is_slots:
        return None if has_tac_rows(text, Kind.PAIRS) else Kind.SLOTS
    return _recognise_header(text, file.suffix, is_run=declared is Kind.RUN)


def _recognise_header(text: str, suffix: str, *, is_run: bool) -> Kind | None:
    columns = run_tables.COLUMNS
    header = peek_header(text, columns)
    needed = columns.count_needed(header)
    if needed == len(columns.needed) and "entity" in columns.find(header, surely=True):
        return Kind.RUN_TABLE
    if not is_run and needed < 3 and documents.COLUMNS.count_needed(peek_header(text, documents.COLUMNS)) == 2:
        is_table = suffix in (".csv", ".tsv")
        return Kind.DOCUMENT_TABLE if is_table else None
    # Other files with unknown names are offered as tables last, once no other reader has claimed them.
    has_names = suffix in TABLE_SUFFIXES and len(header) >= 3 and not mentions_slot(" ".join(map(str, header)))
    is_unusual = has_names and (is_run or mentions_slot(text[:_SAMPLE_LENGTH]))
    is_meant = (is_run and suffix == ".jsonl") or (is_unusual and settle_task(Kind.RUN, text) is Kind.RUN)
    return Kind.RUN_TABLE if (needed >= 2 or is_meant) and not has_tac_rows(text) else None


def derive_query_id(name: str) -> str:
    """The same for every spelling that folds alike, so that later uploads agree."""
    folded = _fold_entity(name)
    words = "_".join(re.findall(r"[^\W_]+", folded))[:40]
    return f"{words or 'entity'}_{hashlib.sha256(folded.encode()).hexdigest()[:8]}"


def _fold_entity(name: str) -> str:
    return fold(unicodedata.normalize("NFKC", name).replace("’", "'"))


class OwnRuns:
    """Holds the rows of run tables until the layout, the queries and the documents are known."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._answers: defaultdict[tuple[str, str], list[Answer]] = defaultdict(list)
        self._queries: dict[str, Query] = {}
        self._ids: defaultdict[str, list[str]] = defaultdict(list)
        self._derived: dict[str, Origin] = {}

    def __bool__(self) -> bool:
        return bool(self._answers)

    def list_cited(self) -> set[str]:
        cited = {answer.document for answers in self._answers.values() for answer in answers if answer.document}
        return {docid for document in cited for docid in list_document_ids(document)}

    def take(self, answers: Iterable[tuple[str, Answer]]) -> None:
        for file, answer in answers:
            self._answers[file, answer.run].append(answer)

    def finish(self, layout: Layout, queries: Mapping[str, Query], load_documents: LoadDocuments) -> list[RunFile]:
        """Return the runs, and add the queries that they need to the contents."""
        contents = self._contents
        self._queries = {**queries, **{query.id: query for query in contents.queries}}
        for query in self._queries.values():
            self._ids[_fold_entity(query.name)].append(query.id)
        answers = [answer for answers in self._answers.values() for answer in answers]
        texts = {**load_documents(self.list_cited() - contents.documents.keys()), **contents.documents}
        runs = [self._build_run(file, name, layout, texts) for file, name in self._answers]
        contents.queries += [self._queries[query] for query in self._derived]
        contents.query_origins += self._derived.values()
        contents.table_slots = list(dict.fromkeys(answer.slot for answer in answers))
        contents.table_runs = len(runs)
        return runs

    def _build_run(self, file: str, name: str, layout: Layout, texts: Mapping[str, str]) -> RunFile:
        run, report = RunFile(file, layout.year, name, [], []), self._contents.report
        for answer in self._answers[file, name]:
            try:
                query = self._find_query(answer, Origin(file, answer.line))
                if not answer.filler:
                    continue
                response = cite_answer(answer, query, layout, texts)
            except BadInputError as error:
                report.error(file, answer.line, error.message, error.remedy)
                continue
            if answer.quote and (not answer.document or is_quote_lost(response, texts)):
                warn_of_quote(answer, response.docid, texts, file, report)
            elif answer.quote or answer.offsets:
                self._contents.unlocated[response] = cite_answer(answer, query, layout, {})
            run.lines.append(RunLine(response, answer.confidence))
            run.numbers.append(answer.line)
        if not run.lines and not report.failed:
            report.warn(file, None, f"The run {quote(name)} has no answers.", "Check that its fillers are filled in.")
        return run

    def _find_query(self, answer: Answer, origin: Origin) -> str:
        ids = [answer.entity] if answer.entity in self._queries else self._ids[_fold_entity(answer.entity)]
        if len(ids) > 1:
            message = f"The queries {' and '.join(ids[:3])} are all named {quote(answer.entity)}."
            raise BadInputError(message, "Give the query's id in place of its name.")
        if not ids:
            ids.append(derive_query_id(answer.entity))
            self._queries[ids[0]] = Query(ids[0], answer.entity, "")
            self._derived[ids[0]] = origin
        query = self._queries[ids[0]]
        # TAC's slots are asked only of queries of their type.
        if not query.entity_type and (entity_type := find_entity_type(answer.slot)):
            self._queries[query.id] = replace(query, entity_type=entity_type)
            self._derived.setdefault(query.id, origin)
        return query.id
