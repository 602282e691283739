"""Slot-filling answer keys of 2010 to 2016."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby, repeat

from kbpassess.formats.cold_start.rows import has_spans, put_parents_first, read_class, read_spans, spell_class
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.provenance import build_response_2014, check_response, find_bare_span
from kbpassess.formats.tables import (
    ANY,
    ID,
    OWN_PAIR,
    OWN_SLOT,
    PAIR,
    SLOT,
    Table,
    clean_pair,
    drop_heading,
    explain_misfit,
    parse_lines,
    recognise_year,
    split_pair,
)
from kbpassess.formats.text import BLANKS, Line
from validation.cold_scoring import list_named_classes, locate_class
from validation.hops import count_hops, find_root
from validation.layouts import COLD_START_YEARS, LAYOUTS
from validation.records import RIGHT, KeyRow, Response, Verdict

# The columns of each year. `pair` is query:slot, `<name>_mark` is one of `Layout.marks`, and the names that
# `Response` has mean what they mean there. `zero`, `pool`, `row` and `raw_filler` are written but never read.
_COLUMNS = {
    2010: "row query pool slot docid zero zero raw_filler filler eclass verdict",
    2011: "row pair docid verdict eclass filler",
    2012: "row pair docid verdict eclass filler zero filler_offsets justification_mark justification_offsets",
    2013: "row pair docid filler filler_offsets entity_offsets justification_offsets"
    " filler_mark entity_mark justification_mark verdict eclass",
    2014: "row pair justification_offsets filler filler_offsets verdict justification_mark eclass",
    2015: "row pair justification_offsets filler filler_offsets verdict justification_mark eclass",
    2016: "row pair justification_offsets filler filler_offsets verdict mention_mark justification_mark eclass"
    " class_mention",
}
COLUMNS = {year: tuple(names.split()) for year, names in _COLUMNS.items()}

_NUMBERS = {"1": Verdict.CORRECT, "2": Verdict.REDUNDANT, "3": Verdict.INEXACT, "-1": Verdict.WRONG}
_LETTERS = {
    "C": Verdict.CORRECT,
    "R": Verdict.REDUNDANT,
    "X": Verdict.INEXACT,
    "W": Verdict.WRONG,
    "I": Verdict.IGNORED,
}
_VERDICTS = {2010: _NUMBERS, 2011: _NUMBERS, 2012: _NUMBERS, 2013: _LETTERS, 2014: _LETTERS}
_VERDICTS |= {year: {code: _LETTERS[code] for code in "CXW"} for year in COLD_START_YEARS}
_MENTION_TYPES = ("NAM", "NOM", "0")
_MARKS: dict[int, dict[str, str]] = {2012: {"1": "C", "3": "S", "-1": "W"}}
_UNJUDGED = "0"


def _build_table(year: int) -> Table:
    patterns = {
        "query": ID,
        "slot": f"{SLOT}|{OWN_SLOT}",
        "pair": f"{PAIR}|{OWN_PAIR}",
        "verdict": "|".join([*(_LETTERS if year in COLD_START_YEARS else _VERDICTS[year]), _UNJUDGED]),
        "class_mention": "|".join(_MENTION_TYPES),
    }
    return Table(f"a {year} key", tuple(patterns.get(name, ANY) for name in COLUMNS[year]), spaced=year == 2011)


# Narrowest first, because empty fields at the end of a line let it fit wider layouts too. But 2014 goes before 2011,
# which splits on spaces and would take the filler "Apollo 1" for a document and a verdict. So does 2016.
# 2015 has the columns of 2014, and shows itself by a query id, by LDC's row id or by a class.
TABLES = {year: _build_table(year) for year in (2014, 2015, 2016, 2011, 2012, 2010, 2013)}
_SIGN_OF_2015 = re.compile(r"^[^\t]*\t\s*CSSF\d\d_|^(\S+)_[01]_\d+\t\1[:_]|\t[^\s:]+(?::\d+){1,2}\s*$")

_CLASS = re.compile(r"\d{1,9}", re.ASCII)
_FIRST_SCORER_CLASS = 1_000_000
_WIDTHS = "A key has 11 columns (2010), 6 (2011), 10 (2012), 12 (2013), 8 (2014, 2015) or 10 (2016), in LDC's order."


@dataclass(frozen=True, slots=True)
class KeyFile:
    """`year` is None for an empty file, which LDC ships where nothing was pooled. `rows` come with line numbers."""

    file: str
    year: int | None
    rows: list[tuple[int, KeyRow]]


def read_key(lines: list[Line], file: str, report: Report) -> KeyFile:
    if not lines:
        return KeyFile(file, None, [])
    lines = drop_heading(lines, TABLES.values(), file, report)
    year = recognise_year(lines, TABLES)
    if year is None:
        raise explain_misfit(lines[0], "a key", _WIDTHS)
    if year == 2014 and any(_SIGN_OF_2015.search(line) for _, line in lines):
        year = 2015
    return KeyFile(file, year, list(parse_lines(lines, partial(_parse_row, year, file, report), file, report)))


def _parse_row(year: int, file: str, report: Report, number: int, line: str) -> KeyRow | None:
    table = TABLES[year]
    fields = table.split(line)
    table.check(fields, line)
    cells = dict(zip(COLUMNS[year], fields, strict=True))
    if cells["verdict"] == _UNJUDGED:
        report.warn(file, number, "The row's judgment is 0, so it was left out.", "It counts as not yet judged.")
        return None
    verdict = _VERDICTS[year].get(cells["verdict"].upper())
    if verdict is None:
        message = f"{quote(cells['verdict'])} is not a judgment of {year}."
        raise BadInputError(message, f"Write one of {', '.join(_VERDICTS[year])}.")
    if year in COLD_START_YEARS:
        return _parse_cold_row(cells, verdict, year, file, number, report)
    right = verdict in RIGHT
    if not _CLASS.fullmatch(cells["eclass"] if right else cells["eclass"].removeprefix("-")):
        message = f"The class {quote(cells['eclass'])} is not a whole number, so the row was left out."
        report.warn(file, number, message, "The official scorer skips it too. Write its class, or 0 for none.")
        return None

    response = _parse_response(cells, year)
    check_response(response, year, file, number, report)
    return KeyRow(response, verdict, int(cells["eclass"]) if right else 0, _parse_marks(cells, year))


def _parse_cold_row(cells: dict[str, str], verdict: Verdict, year: int, file: str, line: int, report: Report) -> KeyRow:
    for name in ("filler_offsets", "justification_offsets"):
        cells[name] = read_spans(cells[name], file, line, report)
    response = _parse_response(cells, year)
    check_response(response, year, file, line, report)
    parent_class, eclass = read_class(cells["eclass"], response.query, verdict)
    for given in (cells.get(name, "0") for name in ("mention_mark", "class_mention")):
        if given.upper() not in _MENTION_TYPES:
            raise BadInputError(f"{quote(given)} is not a mention type.", "Write NAM, NOM or 0.")
    class_mention = cells.get("class_mention", "").upper().strip("0")
    return KeyRow(response, verdict, eclass, _parse_marks(cells, year), parent_class, class_mention)


def _parse_marks(cells: Mapping[str, str], year: int) -> dict[str, str]:
    letters = _MARKS.get(year, {})
    given = ((mark.name, cells[f"{mark.name}_mark"].upper()) for mark in LAYOUTS[year].marks)
    return {name: letters.get(code, code) for name, code in given if code}


def _parse_response(cells: Mapping[str, str], year: int) -> Response:
    pair = split_pair(cells["pair"]) if "pair" in cells else clean_pair(cells["query"], cells["slot"])
    if year >= 2014:
        return build_response_2014(pair, cells["filler"], cells["filler_offsets"], cells["justification_offsets"])
    return Response(*pair, *[cells.get(name, "") for name in Response._fields[2:]])


def write_key(rows: Iterable[KeyRow], year: int) -> Iterator[str]:
    """Yield the key's lines. Rows must come grouped by pair, and `explain_unwritable` must have passed each.

    Cold Start rows may come in any order. Those that `put_parents_first` leaves out would stop the official scorer.
    """
    layout = LAYOUTS[year]
    verdict_codes = {verdict: code for code, verdict in _VERDICTS[year].items()}
    mark_codes = {letter: code for code, letter in _MARKS.get(year, {}).items()}
    separator = " " if TABLES[year].spaced else "\t"
    for row, numbering in (_number_cold_rows if layout.is_cold_start else _number_rows)(rows):
        marks = {**layout.default_marks(row.response, row.verdict), **row.marks}
        cells = {
            **row.response._asdict(),
            **{f"{name}_mark": mark_codes.get(letter, letter) for name, letter in marks.items()},
            **numbering,
            "pair": ":".join(row.response.pair),
            "pool": "pool",
            "zero": "0",
            "raw_filler": row.response.filler,
            "verdict": verdict_codes[row.verdict],
        }
        yield separator.join(cells[name] for name in COLUMNS[year]) + "\n"


def _number_rows(rows: Iterable[KeyRow]) -> Iterator[tuple[KeyRow, dict[str, str]]]:
    for _, kit in groupby(rows, key=lambda row: row.response.pair):
        for number, row in enumerate(kit, 1):
            yield row, {"row": str(number), "eclass": str(row.eclass if row.verdict in RIGHT else 0)}


def _number_cold_rows(rows: Iterable[KeyRow]) -> Iterator[tuple[KeyRow, dict[str, str]]]:
    ordered = list(put_parents_first(rows))
    named = list_named_classes(ordered)
    counts: Counter[str] = Counter()
    for row in ordered:
        stem = f"{find_root(row.response.query)}_{count_hops(row.response.query)}"
        counts[stem] += 1
        mention = "0" if row.verdict is Verdict.WRONG else "NAM" if locate_class(row) in named else "NOM"
        yield row, {"row": f"{stem}_{counts[stem]:03}", "eclass": spell_class(row), "class_mention": mention}


# Each rule is the years that it binds, the test that a row fails, and why that matters.
_RULES: tuple[tuple[range, Callable[[KeyRow], bool], str], ...] = (
    (
        range(2010, 2013),
        lambda row: row.verdict is Verdict.IGNORED,
        "Keys before 2013 have no judgment for an ignored response.",
    ),
    (
        range(2010, 2017),
        lambda row: "\t" in (text := "".join(row.response)) or "\r" in text or "\n" in text,
        "It holds a TAB or a line break, which would shift the key's columns.",
    ),
    (
        range(2010, 2017),
        lambda row: tuple(map(str.strip, row.response, repeat(BLANKS))) != row.response,
        "A field begins or ends with a space, and the scorer trims those of runs before it matches them.",
    ),
    (
        range(2011, 2017),
        lambda row: ":" in row.response.query or "," in row.response.query + row.response.slot,
        "The scorer misreads a colon in a query id, and a comma in a query id or a slot name.",
    ),
    (
        range(2010, 2012),
        lambda row: not all(row.response[:4]) or " " in "".join((*row.response.pair, row.response.docid)),
        "Before 2012 spaces separate columns, so no field may be empty and only the filler may hold one.",
    ),
    (
        range(2014, 2015),
        lambda row: find_bare_span(row.response) is not None,
        "A span without offsets crashes the 2014 scorer.",
    ),
    (
        range(2010, 2015),
        lambda row: row.verdict in RIGHT and not 0 < row.eclass < _FIRST_SCORER_CLASS,
        "A correct answer needs a class from 1 to 999,999, or the scorer may count one fact twice.",
    ),
    (
        COLD_START_YEARS,
        lambda row: row.verdict in (Verdict.REDUNDANT, Verdict.IGNORED),
        "Cold Start keys have no judgment for an answer that is already known or ignored.",
    ),
    (
        COLD_START_YEARS,
        lambda row: not has_spans(row.response),
        "The Cold Start scorer needs the spans of the filler and of its justification.",
    ),
    (
        COLD_START_YEARS,
        lambda row: row.verdict is not Verdict.WRONG and row.eclass < 1,
        "A correct or inexact answer without a class stops the Cold Start scorer.",
    ),
    (
        COLD_START_YEARS,
        lambda row: row.verdict is not Verdict.WRONG and count_hops(row.response.query) > 0 and row.parent_class < 1,
        "A correct or inexact hop-1 answer needs a parent that is correct or inexact.",
    ),
)
_RULES_OF = {year: [(fails, reason) for years, fails, reason in _RULES if year in years] for year in COLUMNS}


def explain_unwritable(row: KeyRow, year: int) -> str | None:
    """Return why the row would stop or mislead that year's official scorer, or None if it is safe to write."""
    for fails, reason in _RULES_OF[year]:
        if fails(row):
            return reason
    return None
