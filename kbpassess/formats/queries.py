"""Slot-filling queries."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from kbpassess.formats import limits
from kbpassess.formats.markup import parse_xml, read_child, strip_namespace
from kbpassess.formats.problems import BadInputError, Report, quote
from validation.records import Query
from validation.slots import ENTITY_TYPES

_OFFSET = re.compile(r"\d{1,9}", re.ASCII)


def read_queries(text: str, file: str, report: Report) -> Iterator[tuple[int, Query]]:
    """Yield each query with its line. Elements other than TAC's are passed over."""
    root, lines = parse_xml(text)
    elements = root.findall(".//{*}query")
    if strip_namespace(root.tag) != "kbpslotfill" or not elements:
        message = "The file holds no slot-filling queries."
        raise BadInputError(message, "Put a <query> element for each inside <kbpslotfill>.", lines[root])
    for element in elements:
        try:
            yield lines[element], _parse_query(element, file, lines[element], report)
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
