"""A knowledge base as CSV or TSV with a header."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import PurePosixPath

import orjson

from kbpassess.formats import limits
from kbpassess.formats.bases.entries import check_entry, drop_qualifier
from kbpassess.formats.grids import Columns, Grid, Record, peek_header, spell, spell_line
from kbpassess.formats.links.rows import clean_type
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.streams import Member
from kbpassess.formats.text import Line
from linking.records import Entry

COLUMNS = Columns(
    {
        "id": "id entity_id entry_id kb_id | qid wikidata_id uri identifier",
        "name": "name entity_name canonical_name | label entity | title",
        "title": "title",
        "type": "type entity_type | category",
        "text": "description text abstract summary | desc definition",
        "aliases": "aliases alias synonyms alt_names alt_labels other_names",
    },
    needed=("id", "name"),
)

_SEPARATORS = "\t,;"
_NAMED = re.compile(r"(?:kb|knowledge[ _-]?base)\.[ct]sv")


def is_table(name: str) -> bool:
    return _name_file(name).endswith((".csv", ".tsv"))


def shows_entries(name: str, sample: str) -> bool:
    """Documents have ids, titles and texts too, so a loose table must say more: by its name, or by its columns."""
    if not is_table(name):
        return False
    header = peek_header(sample, COLUMNS)
    is_described = "aliases" in COLUMNS.find(header) or "description" in (str(cell).lower() for cell in header)
    return bool(_NAMED.fullmatch(_name_file(name))) or (is_described and COLUMNS.count_needed(header) == 2)


def read_entries(member: Member, report: Report) -> Iterator[tuple[int, Entry]]:
    header = [str(name) for name in peek_header(member.sample, COLUMNS)]
    separator = next((each for each in _SEPARATORS if header in _split_sample(member.sample, each)), ",")
    rows = _split_rows(member.read_raw_lines(report), separator)
    filled = ((number, cells) for number, cells in rows if "".join(cells).strip())
    below = dropwhile(
        lambda row: [cell.strip(' "') for cell in row[1]] != [name.strip(' "') for name in header], filled
    )
    line, names = next(below, (1, []))
    for number, record in Grid(names, line, below).read(COLUMNS, member.name, report):
        try:
            yield number, _parse_entry(record)
        except BadInputError as error:
            report.error(member.name, number, error.message, error.remedy)


def _name_file(name: str) -> str:
    return re.sub(r"\.(?:gz|bz2|xz)$", "", PurePosixPath(name).name.lower())


def _split_sample(sample: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)


def _split_rows(lines: Iterator[Line], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Hold only the lines of one row at a time, which are several if a quoted value has line breaks."""
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        length = 0
        while line := again.popleft() if again else next(lines, None):
            length = len(line[1]) + (length if taken else 0)
            taken.append(line)
            if length > limits.ENTRY_LENGTH:
                return
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                yield taken[0][0], cells
                taken.clear()
        except csv.Error as error:
            if separator != "\t":
                message = "A quotation mark in this row is never closed, or text follows the closing one."
                raise BadInputError(
                    message, "Double each quotation mark inside a quoted value.", taken[0][0]
                ) from error
            # Programs that join values with TABs leave quotation marks as they are.
            yield taken[0][0], taken[0][1].rstrip("\n").split("\t")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def _parse_entry(record: Record) -> Entry:
    entry_id, name, title, label = (spell_line(record.get(field), field) for field in ("id", "name", "title", "type"))
    name = drop_qualifier(title) if name in ("", title) else name
    check_entry(entry_id, name)
    text, aliases = (spell(record.get(field), field).strip() for field in ("text", "aliases"))
    return Entry(entry_id, name, title, text, clean_type(label), _split_aliases(aliases))


def _split_aliases(cell: str) -> tuple[str, ...]:
    """A comma is no separator, because names hold them: "Dremmel, Orvia"."""
    if cell.startswith("[") and cell.endswith("]"):
        try:
            aliases = orjson.loads(cell)
        except orjson.JSONDecodeError as error:
            message = "The aliases are in brackets, but are not a JSON list."
            raise BadInputError(message, "Write them with | between them, and no brackets.") from error
    else:
        aliases = re.split(r"[|;\n]", cell)
    return tuple(filter(None, (spell_line(alias, "alias") for alias in aliases)))
