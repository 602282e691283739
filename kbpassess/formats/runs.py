"""Slot-filling runs of 2010 to 2016."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePosixPath

from kbpassess.formats.cold_start.rows import read_confidence, read_spans, spell_confidence
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.provenance import build_response_2014, check_response
from kbpassess.formats.tables import (
    ANY,
    ID,
    OWN_SLOT,
    SLOT,
    Table,
    clean_pair,
    drop_heading,
    explain_misfit,
    parse_lines,
    recognise_year,
)
from kbpassess.formats.text import Line
from validation.layouts import COLD_START_YEARS
from validation.records import Pair, Response, Run, RunLine
from validation.slots import ENTITY_TYPES, scorer_slots

_START = (ID, SLOT, ANY)
# A merged run may answer slots without a prefix. Only the fields after one tell such a line from a table's row.
_SPANS = r"(?:[^\t]+:\d+-\d+)?"
_SLOT_2014 = rf"{SLOT}|{OWN_SLOT}(?=\t[^\t]+\t{_SPANS}\t[^\t]+\t{_SPANS}\t[-\d.e]+$)"
_NUMBER = r"-?\d*"
_RANGES = r"|0|[\d, ]*-[-\d, ]*"
# Offsets and a confidence at the end of the filler give away a later run whose TABs became spaces.
_FILLER_2010 = r"(?!.*\d[- ]\d+ +[01](?:\.\d+)?$)[^\t]+"
_FILLER_TYPES = (*ENTITY_TYPES, "STRING")
_TYPES_OF_FILLERS = {
    **dict.fromkeys(("person", "any_name"), "PER"),
    **dict.fromkeys(("organization", "organization_or_place"), "ORG"),
    **dict.fromkeys(("city", "state", "country"), "GPE"),
}

# Narrowest first, because empty fields at the end of a line let it fit wider layouts too. But Cold Start goes before
# 2014, which it would fit if its confidence were empty.
TABLES = {
    2010: Table("a 2010 run", (*_START, r"\S+", _FILLER_2010), spaced=True),
    2015: Table("a Cold Start run", (*_START, ANY, ANY, "|".join(_FILLER_TYPES), ANY, ANY)),
    2014: Table("a 2014 run", (ID, _SLOT_2014, ANY, ANY, ANY, r"(?![-\d,]+\t)[^\t]*", ANY)),
    2013: Table("a 2013 run", (*_START, r"\S*", ANY, _RANGES, _RANGES, _RANGES, ANY)),
    2012: Table("a 2012 run", (*_START, r"\S*", ANY, _NUMBER, _NUMBER, _NUMBER, _NUMBER, ANY)),
}
NIL_LINE = Table("a line without an answer", (ID, f"{SLOT}|{OWN_SLOT}", ANY, r"NIL(?: .*)?"), spaced=True)

# From the fields after the run id to a response, and back.
_READERS: dict[int, Callable[[Pair, list[str]], Response]] = {
    2010: lambda pair, f: Response(*pair, f[1], f[0]),
    2012: lambda pair, f: Response(*pair, f[1], f[0], _join_offsets(f[2], f[3]), "", _join_offsets(f[4], f[5])),
    2013: lambda pair, f: Response(*pair, f[1], f[0], f[2], f[3], f[4]),
    2014: lambda pair, f: build_response_2014(pair, f[1], f[2], f[0]),
}
_WRITERS: dict[int, Callable[[Response], tuple[str, ...]]] = {
    2010: lambda r: (r.docid, r.filler),
    2012: lambda r: (r.docid, r.filler, *_split_offsets(r.filler_offsets), *_split_offsets(r.justification_offsets)),
    2013: lambda r: (r.docid, r.filler, r.filler_offsets, r.entity_offsets, r.justification_offsets),
    2014: lambda r: (r.justification_offsets, r.filler, r.filler_offsets),
}

_NIL = re.compile(r"\s*\S+\s+\S+\s+\S+\s+NIL(?:\s|$)", re.IGNORECASE)
_CANDIDATE_ID = re.compile(r"SFV\w*_\d+_\d+_\d+")
_EXTENSIONS = re.compile(r"(?:\.(?:tsv|tab|txt|csv|jsonl|xlsx|out|run|gz))+$", re.IGNORECASE)
_WIDTHS = "A run has 5 columns (2010, 2011), 10 (2012), 9 (2013), 7 (2014) or 8 (Cold Start), in TAC's order."

_Parsed = tuple[str, RunLine | None]
"""Column 3 of a line, and its answer unless it is NIL."""


@dataclass(frozen=True, slots=True)
class RunFile:
    """A run before it is named, which depends on the other files.

    `year` is None if every line is NIL, and 2010 for the layout that 2011 shares. A Cold Start run is of 2015
    unless its query ids say 2016. `run_id` is empty unless column 3 names the run. `numbers` holds the line number
    of each of `lines`.
    """

    file: str
    year: int | None
    run_id: str
    lines: list[RunLine]
    numbers: list[int]

    @property
    def stem(self) -> str:
        return strip_extensions(PurePosixPath(self.file).name)


def strip_extensions(file: str) -> str:
    return _EXTENSIONS.sub("", file)


def read_run(lines: list[Line], file: str, report: Report) -> RunFile:
    if not lines:
        raise BadInputError("The run is empty.", "Remove the file, or give it a NIL line for a query.")
    uncommented = [line for line in lines if not line[1].lstrip().startswith("#")]
    if recognise_year(_skip_nil(uncommented), TABLES) == 2015:
        return _read_cold_run(drop_heading(uncommented, TABLES.values(), file, report), file, report)
    lines = drop_heading(lines, [*TABLES.values(), NIL_LINE], file, report)
    year = recognise_year(_skip_nil(lines), TABLES)
    if year is None and (first := next(_skip_nil(lines), None)):
        raise explain_misfit(first, "a run", _WIDTHS)

    rows = list(parse_lines(lines, partial(_parse_line, year or 2010, file, report), file, report))
    return _build_run(rows, year, file, report)


def _read_cold_run(lines: list[Line], file: str, report: Report) -> RunFile:
    first, text = lines[0]
    year = 2016 if text.lstrip().startswith("CSSF16") else 2015
    if text.rstrip().rpartition("\t")[2].startswith("."):
        message = "The official tools do not recognise a run whose first confidence begins with a point."
        report.error(file, first, message, "Put a 0 before the point.")
    rows = list(parse_lines(lines, partial(_parse_cold_line, year, file, report), file, report))
    return _build_run(rows, year, file, report)


def _build_run(rows: list[tuple[int, _Parsed]], year: int | None, file: str, report: Report) -> RunFile:
    labels = {label for _, (label, _) in rows}
    answers = [(number, label, line) for number, (label, line) in rows if line]
    answer_labels = {label for _, label, _ in answers}
    per_line = len(answer_labels) == len(answers) and (len(labels) > 1 or any(map(_CANDIDATE_ID.fullmatch, labels)))
    if len(labels) > 1 and not per_line:
        message = f"Column 3 holds {len(labels):,} different run ids. The file was read as one run, under its own name."
        report.warn(file, None, message, "If it holds several runs, give each a file.")
    return RunFile(
        file=file,
        year=year,
        run_id=labels.pop() if len(labels) == 1 and not per_line else "",
        lines=[
            RunLine(line.response, line.confidence, label, line.filler_type) if per_line else line
            for _, label, line in answers
        ],
        numbers=[number for number, _, _ in answers],
    )


def write_run(run: Run, year: int) -> Iterator[str]:
    layout = 2010 if year == 2011 else year
    for response, confidence, candidate, filler_type in run.lines:
        fields = [*response.pair, candidate or run.name]
        if year in COLD_START_YEARS:
            fields += [
                response.justification_offsets,
                response.filler,
                filler_type or _guess_filler_type(response.slot),
            ]
            fields += [response.filler_offsets, spell_confidence(1.0 if confidence is None else confidence)]
        else:
            fields += _WRITERS[layout](response)
            if layout != 2010:
                fields.append("" if confidence is None else repr(confidence))
        yield "\t".join(fields) + "\n"


@cache
def _guess_filler_type(name: str) -> str:
    """For a line that gave none. Where the slot allows several types, this is the first."""
    slot = scorer_slots(COLD_START_YEARS[-1]).get(name)
    return _TYPES_OF_FILLERS.get(slot.filler_type if slot else "", "STRING")


def name_team(run_name: str) -> str:
    """Teams number their runs, as in `orvia1` and `orvia_2`."""
    return run_name.rstrip("0123456789").rstrip(" ._-") or run_name


def _skip_nil(lines: list[Line]) -> Iterator[Line]:
    return (line for line in lines if not _NIL.match(line[1]))


def _parse_line(year: int, file: str, report: Report, number: int, line: str) -> _Parsed:
    table = TABLES[year]
    fields = table.split(line)
    if len(fields) >= 4 and fields[3].upper() == "NIL":
        if len(fields) > 4 and fields[4] not in ("", "NIL"):
            message = f"The filler {quote(fields[4])} was passed over, because the line says NIL."
            report.warn(file, number, message, "Give its document, or remove the filler.")
        return fields[2], None
    table.check(fields, line)
    # Split on spaces, any five words would pass for a response.
    if table.spaced and ":" not in fields[1]:
        raise BadInputError(f"{quote(fields[1])} in column 2 is not a slot name.", "Correct or remove the line.")
    # Runs repeat one another's fields, and a copy on every line would be most of an import's memory.
    response = _READERS[year](clean_pair(fields[0], fields[1]), list(map(sys.intern, fields[3:])))
    check_response(response, year, file, number, report)
    return fields[2], RunLine(response, None if table.spaced else parse_confidence(fields[-1], file, number, report))


def _parse_cold_line(year: int, file: str, report: Report, number: int, line: str) -> _Parsed:
    if _NIL.match(line):
        raise BadInputError("Cold Start runs have no NIL lines.", "Leave out the queries that have no answer.")
    fields = TABLES[2015].split(line)
    TABLES[2015].check(fields, line)
    query, slot, label, relation_spans, filler, filler_type, filler_spans, confidence = fields
    if filler_type.upper() not in _FILLER_TYPES:
        raise BadInputError(f"{quote(filler_type)} is not a filler type.", f"Write one of {', '.join(_FILLER_TYPES)}.")
    spans = (read_spans(field, file, number, report) for field in (filler_spans, relation_spans))
    response = build_response_2014(clean_pair(query, slot), filler, *spans)
    check_response(response, year, file, number, report)
    return label, RunLine(response, read_confidence(confidence, year, file, number, report), "", filler_type.upper())


def parse_confidence(field: str, file: str, number: int, report: Report) -> float | None:
    """No scorer reads the confidence, so a bad one is no reason to refuse the run."""
    if not field:
        return None
    try:
        confidence = float(field.replace(",", "."))
    except ValueError:
        confidence = math.nan
    if math.isfinite(confidence):
        return confidence
    message = f"The confidence {quote(field)} is not a number, and was left out."
    report.warn(file, number, message, "Write a number from 0 to 1.")
    return None


def _join_offsets(start: str, end: str) -> str:
    return f"{start}:{end}" if start or end else ""


def _split_offsets(offsets: str) -> tuple[str, str]:
    start, _, end = offsets.partition(":")
    return start, end
