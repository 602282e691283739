"""Files of links, which are either a linking run or the gold standard, of 2009 to 2014."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.tables import SAMPLE_LINES, explain_separators, parse_lines, warn_of_headings
from kbpassess.formats.text import Line
from linking.records import UNKNOWN_TYPE, Link, Mention

NIL_SPELLING = re.compile(r"nil(?:[_-]?\d+)?", re.IGNORECASE)

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf)", re.IGNORECASE)
_TYPE = re.compile(r"(?:PER|ORG|GPE|LOC|FAC|TTL|UKN)(?:/\w+)?", re.IGNORECASE)
_LINK = re.compile(r"(?i:nil(?:[_-]?\d+)?)|NIL\S*|E\d+|[mg]\.\w+")
_PLAIN_ROW = re.compile(rf'\s*"?[^\s",;|]+"?[\s,;|]+"?(?:(?:{_LINK.pattern})|\S+\s+{_TYPE.pattern})"?(?:[\s,;|]|$)')
_HEADER = re.compile(r"\W*(?:(?:query|mention)(?:[ _-]?id)?|q?id)(?:[\s,;|\"]|$)", re.IGNORECASE)
_HEADING_LINES = 10
_COLUMNS = "Give the query id and the link, then optionally the type and a confidence, with a TAB between them."
_LEAST_CONFIDENCE = 1e-6


@dataclass(frozen=True, slots=True)
class LinkFile:
    """`lines` holds the line of each query's link. Only a file of EDL has `mentions`."""

    file: str
    links: dict[str, Link]
    lines: dict[str, int]
    mentions: dict[str, Mention] = field(default_factory=dict)


def shows_links(lines: list[Line]) -> bool:
    """Tell whether rows are plainly links, by their NILs, ids or types, even if they are badly separated."""
    plain = sum(bool(_PLAIN_ROW.match(line)) for _, line in lines[:SAMPLE_LINES])
    return plain > 0 and (plain * 4 >= len(lines[:SAMPLE_LINES]) or could_be_links(lines))


def could_be_links(lines: list[Line]) -> bool:
    """A base's ids may look like anything, so a file that its place declares a run needs only the right shape."""
    rows = [_split(line) for _, line in lines[:SAMPLE_LINES]]
    fitting = sum(len(row) in (2, 3) or (len(row) == 4 and bool(_NUMBER.fullmatch(row[3]))) for row in rows)
    return fitting * 2 > len(rows) and any("\t" in line for _, line in lines[:SAMPLE_LINES])


def read_links(lines: list[Line], file: str, report: Report, *, gold: bool) -> LinkFile:
    lines = _drop_heading(lines, file, report)
    if not lines:
        raise BadInputError("The file holds no links.", "Copy it again, or leave it out.")
    result = LinkFile(file, {}, {})
    for number, (query, link) in parse_lines(lines, partial(_parse_row, file, report), file, report):
        add_link(result, query, link, number, report, strict=gold)
    _drop_stray_genres(result, report)
    return result


def add_link(to: LinkFile, query: str, link: Link, number: int, report: Report, *, strict: bool) -> bool:
    """A query that is answered twice is taken at its most confident, as neleval takes it. Tell if this link won."""
    earlier = to.links.get(query)
    if earlier is not None and earlier != link:
        message = f"Line {to.lines[query]} already links {quote(query)} differently."
        if strict:
            report.error(to.file, number, message, "Keep one row for each query.")
        else:
            report.warn(to.file, number, message, "Keep one row. Until then the most confident, or the first, counts.")
    if wins := earlier is None or (link.confidence or 0) > (earlier.confidence or 0):
        to.links[query], to.lines[query] = link, number
    return wins


def clean_link(link: str, remedy: str) -> str:
    if len(link.split()) != 1 or _TYPE.fullmatch(link):
        raise BadInputError(f"{quote(link)} is neither an entry's id nor NIL.", remedy)
    return link.upper() if NIL_SPELLING.fullmatch(link) else link


def clean_type(label: str) -> str:
    """Return the type as files of links spell it, or nothing if it is unknown."""
    label = "_".join(unicodedata.normalize("NFKC", label).upper().split()).rstrip(".")
    limits.check_lengths(ids=(label,))
    return "" if label == UNKNOWN_TYPE else label


def drop_comments(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line[1].lstrip().startswith("#")]


def spell_confidence(confidence: float) -> str:
    """neleval fails on a confidence of 0."""
    return f"{max(confidence, _LEAST_CONFIDENCE):.6f}"


def write_links(rows: Iterable[tuple[str, Link]]) -> Iterator[str]:
    """Yield lines that neleval accepts: it needs a type."""
    for query, link in rows:
        confidence = "" if link.confidence is None else f"\t{spell_confidence(link.confidence)}"
        yield f"{query}\t{link.link}\t{link.type or UNKNOWN_TYPE}{confidence}\n"


def _drop_stray_genres(result: LinkFile, report: Report) -> None:
    """Where other rows have a confidence, a word in that column is one gone wrong, such as "n/a"."""
    if any(link.confidence is not None for link in result.links.values()):
        for query, link in result.links.items():
            if link.genre:
                _warn_of_confidence(link.genre, result.file, result.lines[query], report)
                result.links[query] = link._replace(genre="")


def _split(line: str) -> list[str]:
    """Neither ids nor types hold spaces, so spaces can stand for TABs. Only a TAB can mark an empty column."""
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _drop_heading(lines: list[Line], file: str, report: Report) -> list[Line]:
    """Pass over comments, column names and any title above them."""
    lines = drop_comments(lines)
    start = lines[:_HEADING_LINES]
    first = next((index for index, (_, line) in enumerate(start) if _PLAIN_ROW.match(line)), len(start))
    header = next((index for index in range(first) if _HEADER.match(start[index][1])), None)
    if header is None:
        # With no column names to go by, a title is told by its lack of TABs in a file that has them.
        titles = next((index for index, (_, line) in enumerate(start[: first + 1]) if "\t" in line.strip()), 0)
    else:
        titles = header
    warn_of_headings(lines[:titles], file, report)
    if header is not None:
        _check_order(lines[header])
    return lines[titles + (header is not None) :]


def _check_order(header: Line) -> None:
    names = _split(header[1])
    if len(names) > 1 and re.search("type|conf|score|genre", names[1], re.IGNORECASE):
        raise BadInputError(f"The second column is {quote(names[1])}, and not the link.", _COLUMNS, header[0])


def _parse_row(file: str, report: Report, number: int, line: str) -> tuple[str, Link]:
    fields = _split(line)
    if len(fields) < 2 or line.startswith("\t") or not fields[1] or re.search(r'[\s,;|"]', fields[0]):
        cause = explain_separators(line) if re.search(r'[,;|"]', fields[0]) else None
        raise cause or BadInputError(f"The line does not start with a query id and a link: {quote(line)}.", _COLUMNS)
    query, link, *rest = fields
    limits.check_lengths(ids=tuple(fields))
    if _TYPE.fullmatch(query) and rest and not _TYPE.fullmatch(rest[0]):
        raise BadInputError(f"The first column holds the type {quote(query)}, and not a query id.", _COLUMNS)
    link = clean_link(link, _COLUMNS)

    if alternatives := [cell for cell in rest if _LINK.fullmatch(cell)]:
        message = f"{quote(alternatives[0])} is a second link for {query}. Only the first counts."
        report.warn(file, number, message, "Give each query one link.")
        rest = [cell for cell in rest if cell not in alternatives]
    label, fourth = ("", rest[0]) if rest and _NUMBER.fullmatch(rest[0]) else (*rest, "", "")[:2]
    label = "_".join(label.upper().split())
    if _NUMBER.fullmatch(fourth):
        return query, Link(link, label, parse_confidence(fourth, file, number, report))
    if fourth and not fourth[0].isalpha():
        raise BadInputError(f"{quote(fourth)} is neither a confidence nor a genre.", "Write a number such as 0.85.")
    return query, Link(link, label, None, fourth.upper())


def parse_confidence(cell: str, file: str, number: int, report: Report) -> float | None:
    confidence = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    if math.isfinite(confidence) and 0 <= confidence <= 1:
        return confidence
    _warn_of_confidence(cell, file, number, report)
    return None


def _warn_of_confidence(cell: str, file: str, number: int, report: Report) -> None:
    report.warn(file, number, f"The confidence {quote(cell)} was left out.", "Give a number from 0 to 1.")
