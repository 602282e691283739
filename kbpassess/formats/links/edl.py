"""The files of Entity Discovery and Linking, 2015 to 2017, whose rows give a mention together with its link."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from kbpassess.formats import limits
from kbpassess.formats.links.rows import (
    LinkFile,
    add_link,
    clean_link,
    drop_comments,
    parse_confidence,
    spell_confidence,
    write_links,
)
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.tables import SAMPLE_LINES, explain_separators, parse_lines, warn_of_headings
from kbpassess.formats.text import Line
from linking.records import MENTION_TYPES, TYPES, UNKNOWN_TYPE, Link, Mention
from linking.spans import Span, find_span, parse_span

# Any separator will do, so that a file which a spreadsheet has respelled is still known, and told what is wrong.
_ROW = re.compile(r'\d ?[-–] ?\d+[\s,;|"]+[^\s,;|"]+[\s,;|"]+[A-Z]{3}[\s,;|"]+N[AO]M(?:[\s,;|"]|$)', re.IGNORECASE)
_FLAGS = re.compile(r"(?:\t *[YN] *){3}\s*$", re.IGNORECASE)
_REGION = re.compile(r"(\S+)\t([0-9]{1,9})(?:\.0+)?\t([0-9]{1,9})(?:\.0+)?")
_KNOWN_TYPES = (*TYPES, "TTL", UNKNOWN_TYPE)
_COLUMNS = (
    "Give the run id, mention id, mention, document:start-end, link, type, NAM or NOM, and confidence, "
    "with a TAB between them."
)


def shows_edl(lines: list[Line]) -> bool:
    return any(_ROW.search(line[: 2 * limits.FIELD_LENGTH]) for _, line in lines[:SAMPLE_LINES])


def shows_flags(lines: list[Line]) -> bool:
    """Only gold has the three flags, for web search, wiki text and unknown."""
    return any(_FLAGS.search(line[-limits.ID_LENGTH :]) for _, line in lines[:SAMPLE_LINES])


def read_edl(lines: list[Line], file: str, report: Report) -> LinkFile:
    """Each mention takes its span for an id, because the ids in a file mean nothing to any other file."""
    lines = _drop_heading(lines, file, report)
    result, runs = LinkFile(file, {}, {}), set[str]()
    for number, (run, mention, link) in parse_lines(lines, partial(_parse_row, file, report), file, report):
        if add_link(result, mention.id, link, number, report, strict=False):
            result.mentions[mention.id] = mention
        if runs and run not in runs and not shows_flags(lines[:1]):
            message = f"The run id changes to {quote(run)}, but the file counts as one run."
            report.warn(file, number, message, "Give each run a file of its own.")
        runs.add(run)
    return result


def read_regions(lines: list[Line], file: str, report: Report) -> Iterator[Span]:
    def parse(number: int, line: str) -> Span | None:
        # One separator only, or 1,200 would pass for a start and an end.
        separator = next((each for each in "\t;," if each in line), None)
        match = _REGION.fullmatch("\t".join(cell.strip(' "') for cell in line.split(separator)[:3]))
        if match and int(match[2]) <= int(match[3]):
            limits.check_lengths(ids=(match[1],))
            return Span(match[1], int(match[2]), int(match[3]))
        if number == lines[0][0] and not re.search(r"\d", line):
            return None  # Column names.
        message = f"The line is not a quote region: {quote(line)}."
        raise BadInputError(message, "Give a document id, then a start and a later end as plain whole numbers.")

    lines = drop_comments(lines)
    return (region for _, region in parse_lines(lines, parse, file, report))


def write_edl(rows: Iterable[tuple[Mention, Link]]) -> Iterator[str]:
    """Every mention needs offsets."""
    for mention, link in rows:
        confidence = spell_confidence(1.0 if link.confidence is None else link.confidence)
        kind = f"{link.type or UNKNOWN_TYPE}\t{mention.mention_type or MENTION_TYPES[0]}"
        yield f"kbpassess\t{mention.id}\t{mention.name}\t{find_span(mention)}\t{link.link}\t{kind}\t{confidence}\n"


def write_run(mentions: Sequence[Mention], links: Mapping[str, Link]) -> Iterator[str]:
    """Answer in the layout that the mentions came in."""
    if all(mention.mention_type for mention in mentions):
        return write_edl((mention, links[mention.id]) for mention in mentions)
    return write_links(links.items())


def _drop_heading(lines: list[Line], file: str, report: Report) -> list[Line]:
    """A line that holds a span is data, however damaged, and is never dropped."""
    lines = drop_comments(lines)
    first = next((index for index, (_, line) in enumerate(lines) if re.search(r": ?\d+ ?[-–]|\tN[AO]M\b", line)), 0)
    warn_of_headings(lines[:first], file, report)
    return lines[first:]


def _parse_row(file: str, report: Report, number: int, line: str) -> tuple[str, Mention, Link]:
    fields = [field.strip() for field in line.rstrip().split("\t")]
    if len(fields) < 7:
        cause = explain_separators(line) if len(fields) == 1 else None
        raise cause or BadInputError(f"The line has {len(fields)} of the 8 columns of EDL: {quote(line)}.", _COLUMNS)
    run, _, name, place, link, label, mention_type, confidence = (*fields, "")[:8]
    name, label, mention_type = " ".join(name.split()), label.upper(), mention_type.upper()
    limits.check_lengths(ids=(place, link, label), fields=(name,))
    span = parse_span(place)
    if span is None or span.end < span.beg:
        cause = explain_separators(line) if place.startswith('"') else None
        raise cause or BadInputError(f"{quote(place)} is not a document, a start and an end, as in D1:84-87.", _COLUMNS)
    if not name:
        raise BadInputError("The mention's text is missing.", _COLUMNS)
    if mention_type not in MENTION_TYPES:
        raise BadInputError(f"The mention type is {quote(mention_type)}, and not NAM or NOM.", _COLUMNS)
    if label not in _KNOWN_TYPES:
        report.warn(file, number, f"{quote(label)} is not a type of EDL.", f"Use one of {', '.join(TYPES)}.")
    sureness = parse_confidence(confidence, file, number, report) if confidence else None
    answer = Link(clean_link(link, _COLUMNS), label, sureness, mention_type=mention_type)
    return run, Mention(str(span), name, *span, mention_type), answer
