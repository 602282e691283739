"""What Cold Start's runs and keys demand beyond their columns: spans, confidences, classes and the order of hops."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from kbpassess.formats.problems import BadInputError, Report, quote
from validation.hops import count_hops, find_root, name_child
from validation.layouts import LONGEST_SPAN, MOST_SPANS
from validation.records import KeyRow, Response, Verdict

_SPAN = re.compile(r"(.+):(\d{1,9})-(\d{1,9})", re.ASCII)
_CLASS = re.compile(r"([^:]+)(?::([1-9]\d{0,8}))?:([1-9]\d{0,8})", re.ASCII)
_DECIMAL = re.compile(r"-?\d*\.\d+", re.ASCII)
_NUMBER = re.compile(r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_WRITE_CONFIDENCE = "Write a number above 0 and at most 1, such as 0.5 or 1.0."


def read_spans(field: str, file: str, line: int, report: Report) -> str:
    """Return the spans as the official scorer matches them, with any excess cut off."""
    spans = field.split(",")
    kept = []
    for span in spans:
        match = _SPAN.fullmatch(span.strip())
        if not match:
            raise BadInputError(f"{quote(span)} is not a span.", "Write each span as docid:start-end.")
        docid, beg, end = match[1], int(match[2]), int(match[3])
        if end < beg:
            raise BadInputError(f"The span {quote(span)} ends before it starts.", "Correct its offsets.")
        if end - beg >= LONGEST_SPAN:
            message = f"The span {quote(span)} was cut to {LONGEST_SPAN} characters."
            report.warn(file, line, message, "The official scorer cuts it too. Cite a shorter passage.")
        kept.append(f"{docid}:{beg}-{min(end, beg + LONGEST_SPAN - 1)}")
    if len(spans) > MOST_SPANS:
        message = f"Only the first {MOST_SPANS} of {len(spans)} spans were kept."
        report.warn(file, line, message, "The official scorer drops the others too. Cite fewer passages.")
    return ",".join(kept[:MOST_SPANS])


def has_spans(response: Response) -> bool:
    """Whether `read_spans` would accept both of the response's fields."""
    matches = map(_SPAN.fullmatch, f"{response.filler_offsets},{response.justification_offsets}".split(","))
    return all(match and int(match[2]) <= int(match[3]) for match in matches)


def read_confidence(field: str, year: int, file: str, line: int, report: Report) -> float:
    if not _NUMBER.fullmatch(field) or len(field) > 100:
        raise BadInputError(f"The confidence {quote(field)} is not a number.", _WRITE_CONFIDENCE)
    confidence = float(field.replace(",", "."))
    if year >= 2016 and not 0 < confidence <= 1:
        raise BadInputError(f"The confidence {quote(field)} is out of the range that 2016 allows.", _WRITE_CONFIDENCE)
    if not _DECIMAL.fullmatch(field):
        message = f"The confidence {quote(field)} was read as {spell_confidence(confidence)}."
        report.warn(file, line, message, "Write it with a decimal point and no exponent.")
    return confidence


def spell_confidence(confidence: float) -> str:
    return np.format_float_positional(confidence, trim="0")


def read_class(field: str, query: str, verdict: Verdict) -> tuple[int, int]:
    """Return the number of the parent class, which is 0 at hop 0, and the class's own."""
    if verdict is Verdict.WRONG:
        if field != "0":
            raise BadInputError(f"A wrong answer has the class {quote(field)}.", "Give wrong answers the class 0.")
        return 0, 0
    match, root, hop = _CLASS.fullmatch(field), find_root(query), count_hops(query)
    if not match or match[1] != root or bool(match[2]) != bool(hop):
        message = f"The class is {quote(field)}, but this row needs one like {root}{':1' * (hop + 1)}."
        raise BadInputError(message, "Give correct and inexact answers a class: hop-0 id:n, or hop-0 id:n:m at hop 1.")
    return int(match[2] or 0), int(match[3])


def spell_class(row: KeyRow) -> str:
    if row.verdict is Verdict.WRONG:
        return "0"
    numbers = (row.parent_class, row.eclass) if count_hops(row.response.query) else (row.eclass,)
    return ":".join([find_root(row.response.query), *map(str, numbers)])


def put_parents_first(key: Iterable[KeyRow]) -> Iterator[KeyRow]:
    """Yield the rows in order, but hold a hop-1 row back until its parent is out, and for good if it has none.

    A wrong row needs any parent. Another needs one that is correct or inexact, in its parent class.
    """
    out: set[tuple[str, int]] = set()
    waiting: defaultdict[tuple[str, int], list[KeyRow]] = defaultdict(list)
    for row in key:
        is_wrong = row.verdict is Verdict.WRONG
        if not count_hops(row.response.query):
            yield row
            child = name_child(row.response)
            for parent in ((child, 0), (child, 0 if is_wrong else row.eclass)):
                out.add(parent)
                yield from waiting.pop(parent, ())
        elif (parent := (row.response.query, 0 if is_wrong else row.parent_class)) in out:
            yield row
        else:
            waiting[parent].append(row)
