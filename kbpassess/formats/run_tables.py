"""Runs as a table of entities, slots and fillers under a header."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kbpassess.formats import limits
from kbpassess.formats.grids import Columns, Record, spell_line
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.runs import parse_confidence
from linking.names import Range
from validation.slots import fold_slot_name

COLUMNS = Columns(
    {
        "entity": "entity subject head entity_name head_entity subj | query query_id query_name name",
        "slot": "slot relation predicate property slot_name relation_name attribute rel | relation_type field",
        "filler": "filler object value answer tail slot_filler tail_entity obj | prediction output answers fillers",
        "document": "document doc docid document_id source_document | source file filename source_id url",
        "quote": "quote evidence evidence_quote evidence_text justification | snippet sentence passage citation",
        "start": "start begin beg start_offset char_start start_char evidence_start",
        "end": "end end_offset char_end end_char evidence_end",
        "offsets": "offsets span",
        "confidence": "confidence score probability conf prob confidence_score",
        "run": "run model system run_id run_name model_name system_name | extractor method",
    },
    needed=("entity", "slot", "filler"),
)

_OFFSETS = re.compile(r"[\[(]?(\d{1,9})(?:\.0)? ?[-–:,] ?(\d{1,9})(?:\.0)?[\])]?", re.ASCII)
# 7.000 could be seven, written with three decimals.
_THOUSANDS = re.compile(r"(?!\d+[.,]000$)\d{1,3}(?:[,. '’]\d{3})+", re.ASCII)
_PERCENTAGE = re.compile(r"(\d{1,3}(?:[.,]\d+)?)\s?%")


class Answer(NamedTuple):
    """A row before queries and documents are known. `filler` is empty where the run has no answer."""

    line: int
    run: str
    entity: str
    slot: str
    filler: str
    document: str
    quote: str
    offsets: Range | None
    confidence: float | None


def read_answers(records: Iterable[tuple[int, Record]], file: str, report: Report, *, run: str) -> Iterator[Answer]:
    """`run` is the name for rows that give none."""
    for number, record in records:
        try:
            answer = _parse_answer(record, run, file, number, report)
            given = record.get("filler")
            fillers = [spell_line(filler, "filler") for filler in (given if isinstance(given, list) else [given])]
            limits.check_lengths(ids=(), fields=tuple(fillers))
        except BadInputError as error:
            report.error(file, number, error.message, error.remedy)
        else:
            yield from (answer._replace(filler="" if filler == "NIL" else filler) for filler in fillers or [""])


def _parse_answer(record: Record, run: str, file: str, number: int, report: Report) -> Answer:
    if isinstance(pair := record.get("offsets"), list):
        record["offsets"] = "-".join(spell_line(offset, "offset") for offset in pair)
    cells = {field: spell_line(record.get(field), field) for field in COLUMNS.names if field != "filler"}
    entity, slot, document = cells["entity"], fold_slot_name(cells["slot"]), cells["document"]
    if not entity or not slot:
        message = f"The row has no {'slot' if entity else 'entity'}."
        raise BadInputError(message, "Fill it in on every row, without merged cells, or remove the row.")
    limits.check_lengths(ids=(slot, document, cells["run"]), fields=(entity, cells["quote"]))
    cells["confidence"] = unicodedata.normalize("NFKC", cells["confidence"])
    if percentage := _PERCENTAGE.fullmatch(cells["confidence"]):
        cells["confidence"] = f"{percentage[1]}e-2"
    confidence = parse_confidence(cells["confidence"], file, number, report)
    offsets = _parse_offsets(cells, file, number, report)
    return Answer(number, cells["run"] or run, entity, slot, "", document, cells["quote"], offsets, confidence)


def _parse_offsets(cells: dict[str, str], file: str, number: int, report: Report) -> Range | None:
    ends = (re.sub(r"\D", "", end) if _THOUSANDS.fullmatch(end) else end for end in (cells["start"], cells["end"]))
    given = cells["offsets"] or "-".join(ends)
    if (match := _OFFSETS.fullmatch(given)) and int(match[1]) < int(match[2]):
        return int(match[1]), int(match[2])
    if given != "-":
        message = f"The offsets {quote(given)} are not a start and a later end, and were left out."
        report.warn(file, number, message, "Give both as whole numbers of characters, counted from 0.")
    return None
