"""Warnings that need more than one file: what runs and keys say, held against the queries, slots and documents."""

import html
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import chain

from kbpassess.formats.contents import Contents
from kbpassess.formats.problems import quote
from validation.hops import count_hops, find_root
from validation.layouts import COLD_START_YEARS
from validation.records import RIGHT, Pair, Query, Response, Span, Verdict
from validation.scoring import asks
from validation.slots import Slot

Finding = tuple[str, str]
"""A message and its remedy."""

_NORMALISED_DATE = re.compile(r"[\dX]{4}-[\dX]{2}-[\dX]{2}")
_ADD_DOCUMENT = "Add the document, so that assessors can read the evidence."
_CHECK_OFFSETS = "Offsets count characters from the document's <DOC, and include the end. They are kept as given."


def check_contents(
    contents: Contents,
    *,
    queries: Mapping[str, Query],
    slots: Mapping[str, Slot],
    documents: Mapping[str, str],
    pairs: Collection[Pair] | None,
) -> None:
    """Add warnings to the report of `contents`. The other arguments describe the whole evaluation.

    Parts may arrive in any order, so nothing is held against queries, slots or documents while there are none.
    """
    asked = None if pairs is None else frozenset(pairs)

    # Runs repeat one another, so each pair and each response is examined once.
    @cache
    def check_pair(pair: Pair) -> tuple[Finding, ...]:
        if contents.year in COLD_START_YEARS and count_hops(pair[0]):
            finding = _check_names((find_root(pair[0]), pair[1]), queries, slots) or _check_hop_1(pair, queries)
        else:
            finding = _check_names(pair, queries, slots) or _check_asked(pair, queries, slots, asked)
        return (finding,) if finding else ()

    @cache
    def check_response(response: Response) -> tuple[Finding, ...]:
        return (*check_pair(response.pair), *(_check_provenance(response, documents) if documents else ()))

    warn = contents.report.warn
    for file, line, response in _locate_responses(contents):
        for finding in check_response(response):
            warn(file, line, *finding)
    listed = chain(
        zip(contents.pairs or (), contents.pair_origins, strict=True),
        zip((pair for pair, _ in contents.known), contents.known_origins, strict=True),
    )
    for pair, origin in listed:
        if unknown := _check_names(pair, queries, slots):
            warn(*origin, *unknown)
    for query, origin in zip(contents.queries, contents.query_origins, strict=True):
        for slot in query.slots:
            if unknown := _check_names((query.id, slot), {}, slots):
                warn(*origin, *unknown)
        if documents and query.docid and query.docid not in documents:
            warn(*origin, f"The document {quote(query.docid)} of query {query.id} is missing.", _ADD_DOCUMENT)
    _check_single_slots(contents, slots)
    _check_classes(contents)


def _locate_responses(contents: Contents) -> Iterator[tuple[str, int, Response]]:
    for run in contents.runs:
        file = contents.run_files[run.name]
        for line, number in zip(run.lines, contents.run_line_numbers[run.name], strict=True):
            yield file, number, line.response
    for row, origin in zip(contents.key, contents.key_origins, strict=True):
        yield *origin, row.response


def _check_names(pair: Pair, queries: Mapping[str, Query], slots: Mapping[str, Slot]) -> Finding | None:
    query, slot = pair
    if queries and query not in queries:
        return f"There is no query {quote(query)}.", "Correct the id, or add the query."
    if slots and slot not in slots:
        message = f"{quote(slot)} is not a slot of this evaluation, so it drops out of the score."
        return message, "Use the slot's name of that year, or adopt the slot under Manage → Slots."
    return None


def _check_hop_1(pair: Pair, queries: Mapping[str, Query]) -> Finding | None:
    root = queries.get(find_root(pair[0]))
    if not root or root.slots[1:] == (pair[1],):
        return None
    return f"Query {root.id} does not ask for {pair[1]} at hop 1.", "Answer the query's <slot1>, or remove the line."


def _check_asked(
    pair: Pair, queries: Mapping[str, Query], slots: Mapping[str, Slot], asked: Collection[Pair] | None
) -> Finding | None:
    query, slot = queries.get(pair[0]), slots.get(pair[1])
    is_asked = (not query or not slot or asks(query, slot)) if asked is None else pair in asked
    if is_asked:
        return None
    if query and pair[1] in query.ignore:
        return (
            f"Query {query.id} ignores {pair[1]}, so it is not scored.",
            "Remove the line, or stop ignoring the slot.",
        )
    return (
        f"{pair[1]} is not asked of query {pair[0]}, so it is not scored.",
        "To score it, list the pair in slots.txt.",
    )


def _check_provenance(response: Response, documents: Mapping[str, str]) -> Iterator[Finding]:
    filler_spans = response.spans(response.filler_offsets)
    spans = [*filler_spans, *response.spans(response.entity_offsets), *response.spans(response.justification_offsets)]
    cited = (response.docid, *(span.docid for span in spans))
    if (missing := next((docid for docid in cited if docid and docid not in documents), None)) is not None:
        yield f"The document {quote(missing)} is missing.", _ADD_DOCUMENT
    elif beyond := next((span for span in spans if span.end >= len(documents[span.docid])), None):
        length = len(documents[beyond.docid])
        message = (
            f"The offsets {beyond.beg}-{beyond.end} pass the end of {beyond.docid}, which has {length:,} characters."
        )
        yield message, "Check that this is the version of the document that the run read."
    elif filler_spans and not _NORMALISED_DATE.fullmatch(response.filler):
        texts = [_cut(span, documents) for span in filler_spans]
        if flatten(response.filler) not in map(flatten, texts):
            yield f"The filler is {quote(response.filler)}, but its offsets point at {quote(texts[0])}.", _CHECK_OFFSETS


def _cut(span: Span, documents: Mapping[str, str]) -> str:
    return documents[span.docid][span.beg : span.end + 1]


def flatten(text: str) -> str:
    """A run cannot repeat a line break, and may have expanded `&amp;`. Neither is a difference worth a warning."""
    return " ".join(html.unescape(text).split())


def _check_single_slots(contents: Contents, slots: Mapping[str, Slot]) -> None:
    """Scorers before 2013 take the first line without complaint, as ours does. Cold Start's takes them all."""
    if contents.year not in (2013, 2014):
        return
    single = {name for name, slot in slots.items() if slot.single}
    for run in contents.runs:
        first: dict[Pair, int] = {}
        for (response, *_), number in zip(run.lines, contents.run_line_numbers[run.name], strict=True):
            if response.slot in single and (earlier := first.setdefault(response.pair, number)) != number:
                message = f"{response.slot} takes one answer, and line {earlier} already gave one for {response.query}."
                remedy = "Keep one line: the official scorer would stop. Only the first is scored here."
                contents.report.warn(contents.run_files[run.name], number, message, remedy)


def _check_classes(contents: Contents) -> None:
    verdicts: dict[tuple[Pair, int], Verdict] = {}
    for row, origin in zip(contents.key, contents.key_origins, strict=True):
        if row.verdict not in RIGHT:
            continue
        kit = ":".join(row.response.pair)
        if not row.eclass:
            message = f"A correct answer of {kit} has class 0, so it counts as a fact of its own."
            contents.report.warn(*origin, message, "Give it the class of the answers that mean the same.")
        elif verdicts.setdefault((row.response.pair, row.eclass), row.verdict) is not row.verdict:
            message = f"Class {row.eclass} of {kit} holds both correct answers and ones already in the knowledge base."
            contents.report.warn(*origin, message, "Judge them alike: from 2013 on, recall counts such a class twice.")
