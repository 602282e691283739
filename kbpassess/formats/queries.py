"""Slot-filling queries, with both forms of Cold Start's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from kbpassess.formats import limits
from kbpassess.formats.markup import parse_xml, read_child, strip_namespace
from kbpassess.formats.problems import BadInputError, Report, quote
from validation.hops import count_hops, name_entry_point
from validation.records import Query, Span
from validation.slots import ENTITY_TYPES, fold_slot_name

_OFFSET = re.compile(r"\d{1,9}", re.ASCII)
_LDC_ID = re.compile(r"CS(\d\d)_(?:[A-Z]+_)?\d{1,9}", re.ASCII)
_ENTRY_POINT = ("name", "docid", "beg", "end")


def read_queries(text: str, file: str, report: Report) -> Iterator[tuple[int, Query]]:
    """Yield each query with its line. Elements other than TAC's are passed over."""
    root, lines = parse_xml(text)
    elements = root.findall(".//{*}query")
    if strip_namespace(root.tag) not in ("kbpslotfill", "query_set") or not elements:
        message = "The file holds no slot-filling queries."
        raise BadInputError(message, "Put a <query> element for each inside <kbpslotfill> or <query_set>.", lines[root])
    for element in elements:
        try:
            if strip_namespace(root.tag) == "query_set":
                queries = _parse_cold_query(element, file, lines[element], report)
            else:
                queries = [_parse_query(element, file, lines[element], report)]
            yield from ((lines[element], query) for query in queries)
        except BadInputError as error:
            report.error(file, lines[element], error.message, error.remedy)


def read_offsets(query: Element, file: str, line: int, report: Report) -> tuple[int, int] | tuple[None, None]:
    beg, end = read_child(query, "beg"), read_child(query, "end")
    if _OFFSET.fullmatch(beg) and _OFFSET.fullmatch(end):
        return int(beg), int(end)
    if beg or end:
        message = f"The offsets of query {query.get('id', '').strip()} were left out."
        report.warn(file, line, message, "Give both <beg> and <end> as whole numbers.")
    return None, None


def _parse_query(element: Element, file: str, line: int, report: Report) -> Query:
    read = partial(read_child, element)
    query_id, name, entity_type = element.get("id", "").strip(), read("name"), read("enttype").upper()
    limits.check_lengths(ids=(query_id, read("docid"), read("nodeid")), fields=(name, read("ignore")))
    if not query_id or not name:
        raise BadInputError("The query lacks its id or its name.", "Give it an id attribute and a <name> element.")
    if re.search(r"[\s:,]", query_id):
        message = f"The query id {quote(query_id)} holds a space, colon or comma, which runs and keys cannot carry."
        raise BadInputError(message, "Rename the query.")
    if entity_type not in ENTITY_TYPES:
        message = f"Query {query_id} has the entity type {quote(entity_type)}."
        raise BadInputError(message, f"Give it an <enttype>, one of {', '.join(ENTITY_TYPES)}.")

    beg, end = read_offsets(element, file, line, report)
    ignore = tuple(read("ignore").lower().split())
    return Query(query_id, name, entity_type, read("docid"), beg, end, read("nodeid"), ignore)


def _parse_cold_query(element: Element, file: str, line: int, report: Report) -> list[Query]:
    """Return a query for each entry point."""
    query_id = element.get("id", "").strip()
    if count_hops(query_id):
        message = f"The hop-1 query {quote(query_id)} was passed over."
        report.note(file, line, message, "Hop-1 queries are made from the runs' hop-0 answers.")
        return []
    slots = tuple(fold_slot_name(read_child(element, tag)) for tag in ("slot0", "slot1"))
    limits.check_lengths(ids=slots)
    if not slots[0] or read_child(element, "slot2"):
        message = f"Query {quote(query_id)} does not ask for one hop or two."
        raise BadInputError(message, "Give it a <slot0>, and a <slot1> if it has a second hop.")
    slots = slots if slots[1] else slots[:1]
    queries = [replace(_parse_query(entry, file, line, report), slots=slots) for entry in _split_entry_points(element)]
    ldc_id = _LDC_ID.fullmatch(query_id)
    is_ldcs = element.find("{*}mentions") is not None or (ldc_id and not read_child(element, "slot"))
    if len(queries) == 1 and not is_ldcs:
        return queries
    return [_name_by_hash(query, f"CSSF{ldc_id[1] if ldc_id else 16}_ENG") for query in queries]


def _split_entry_points(element: Element) -> Iterator[Element]:
    """Yield a <query> for each entry point, whether or not their parts are wrapped in <mention>."""
    parts = [found for tag in _ENTRY_POINT if (found := element.findall(f".//{{*}}{tag}"))]
    if len(set(map(len, parts))) != 1:
        message = f"Query {quote(element.get('id', ''))} has no entry point, or one that lacks a part."
        raise BadInputError(message, "Give each entry point a <name>, <docid>, <beg> and <end>.")
    shared = [*element.findall("{*}enttype")[:1], *element.findall(".//{*}nodeid")[:1]]
    for own in zip(*parts, strict=True):
        entry = Element("query", element.attrib)
        entry.extend([*own, *shared])
        yield entry


def _name_by_hash(query: Query, prefix: str) -> Query:
    if not query.docid or query.beg is None or query.end is None:
        message = f"An entry point of query {query.id} lacks the document or offsets from which its id is made."
        raise BadInputError(message, "Give each entry point a <name>, <docid>, <beg> and <end>.")
    at = Span(query.docid, query.beg, query.end)
    return replace(query, id=name_entry_point(prefix, at, query.slots), group=query.id)
