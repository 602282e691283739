"""The two small lists about pairs: `slots.txt`, those to score, and `known.tsv`, their fillers known beforehand."""

from collections.abc import Iterable, Iterator

from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.tables import (
    ANY,
    ID,
    OWN_PAIR,
    PAIR,
    SLOT,
    Table,
    clean_pair,
    drop_heading,
    explain_separators,
    parse_lines,
    split_pair,
)
from kbpassess.formats.text import Line
from validation.records import Pair

PAIRS = Table("a list of pairs", (PAIR,))
_OWN_PAIRS = Table("a list of pairs", (OWN_PAIR,))
KNOWN = Table("a list of known fillers", (ID, SLOT, ANY))


def read_pairs(lines: list[Line], file: str, report: Report) -> list[tuple[int, Pair]]:
    if not lines:
        raise BadInputError("The list of pairs is empty, so nothing would be scored.", "Fill it in, or remove it.")
    return list(parse_lines(drop_heading(lines, [PAIRS, _OWN_PAIRS], file, report), _parse_pair, file, report))


def write_pairs(pairs: Iterable[Pair]) -> Iterator[str]:
    return (f"{query}:{slot}\n" for query, slot in pairs)


def read_known(lines: list[Line], file: str, report: Report) -> list[tuple[int, tuple[Pair, str]]]:
    return list(parse_lines(drop_heading(lines, [KNOWN], file, report), _parse_known, file, report))


def _parse_pair(_number: int, line: str) -> Pair:
    query, slot = split_pair(line) if ":" in line else ("", "")
    if len(query.split()) != 1 or len(slot.split()) != 1 or '"' in line:
        raise BadInputError(f"{quote(line)} is not a query id and a slot.", "Write one query:slot on each line.")
    return query, slot


def _parse_known(_number: int, line: str) -> tuple[Pair, str]:
    fields = KNOWN.split(line)
    KNOWN.check(fields, line)
    query, slot, filler = fields
    if query.startswith('"') and (error := explain_separators(line)):
        raise error
    if not filler:
        raise BadInputError("The filler is missing.", "Fill it in, or remove the line.")
    return clean_pair(query, slot), filler
