"""What runs, keys and the other files of rows share: telling layouts apart, headings, and cutting lines into fields."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.text import BLANKS, Line
from validation.records import Pair

Row = TypeVar("Row")

# Patterns for the columns of a `Table`.
ANY = r"[^\t]*"
ID = r"[^\s\",;]+"
SLOT = r"\w+:[^\s\";]+"
PAIR = rf"[^\s\",;:]+ ?: ?{SLOT}"
# An evaluation's own slots need no prefix. Without the lookahead, a run's `per:age` would pass for such a pair.
OWN_SLOT = r"[^\s\",;:]+"
OWN_PAIR = rf"(?!(?:per|org|gpe):){OWN_SLOT}:[^\s\",;]+"

SAMPLE_LINES = 50
_HEADING_LINES = 10
_SLOT_NAME = re.compile(r"(?<![a-z])(?:per|org|gpe):[a-z]", re.IGNORECASE)
_SPACES = re.compile(r"\s+", re.ASCII)
_SAVE_WITH_TABS = "Save the file with a TAB between columns and no quotation marks around them."
_MISSHAPEN = (
    (re.compile(r'\s*"'), "The fields are in quotation marks, which TAC files do not use."),
    (re.compile(r"[^\s;]*;[^\t]*$"), "The columns are separated by semicolons."),
    (re.compile(r"[^\s,]*,[^\t]*$"), "The columns are separated by commas."),
    (re.compile(r"[^\t|]*\|[^\t]*$"), "The columns are separated by vertical bars."),
    (re.compile(r"\s*\S+ +[^\t ][^\t]*$"), "The columns are separated by spaces."),
)


@dataclass(frozen=True)
class Table:
    """One layout of rows.

    The patterns in `columns` serve only to recognise it. Once a file is recognised, a line needs just the right number
    of fields, as it does for the official scorers. A `spaced` layout splits on any white space, and its last field
    runs to the end of the line.
    """

    title: str
    columns: tuple[str, ...]
    spaced: bool = False

    def split(self, line: str) -> list[str]:
        """Return the line's fields, trimmed. Empty ones beyond the layout's last are dropped."""
        width = len(self.columns)
        if self.spaced:
            return _SPACES.split(line.strip(BLANKS), maxsplit=width - 1)
        fields = [field.strip(BLANKS) for field in line.split("\t", width)]
        return fields[:width] if len(fields) > width and not fields[width] else fields

    def fits(self, line: str) -> bool:
        fields = self.split(line[: limits.FIELD_LENGTH * len(self.columns)])
        # Ids lose every kind of space when they are read, so none may hide the layout.
        joined = "\t".join(field.strip() for field in fields)
        return len(fields) == len(self.columns) and self._pattern.fullmatch(joined) is not None

    def check(self, fields: list[str], line: str) -> None:
        """Refuse a line with too many or too few fields, or with one that is too long."""
        if len(fields) != len(self.columns):
            found, cause = (len(fields), None) if self.spaced else (line.count("\t") + 1, explain_separators(line))
            raise cause or BadInputError(
                f"The line has {_count_columns(found)}, but {self.title} has {len(self.columns)}.",
                "Look for a missing or extra TAB, or a line that was cut short.",
            )
        if len(line) > limits.FIELD_LENGTH:
            limits.check_lengths(ids=(), fields=tuple(fields))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("\t".join(f"(?:{column})" for column in self.columns), re.IGNORECASE)


def recognise_year(lines: Iterable[Line], tables: dict[int, Table]) -> int | None:
    """Return the year that most of the first lines fit, so that one bad line is blamed and not all the others."""
    votes: Counter[int] = Counter()
    for _, line in islice(lines, SAMPLE_LINES):
        votes.update(islice((year for year, table in tables.items() if table.fits(line)), 1))
    return votes.most_common(1)[0][0] if votes else None


def mentions_slot(text: str) -> bool:
    return _SLOT_NAME.search(text) is not None


def warn_of_headings(headings: Iterable[Line], file: str, report: Report) -> None:
    for number, heading in headings:
        message = f"{quote(heading)} was taken for a heading and passed over."
        report.warn(file, number, message, "Remove it before giving the file to an official scorer.")


def drop_heading(lines: list[Line], tables: Iterable[Table], file: str, report: Report) -> list[Line]:
    """Pass over a title or column names. A line that names a slot is data, however damaged, and is never dropped."""
    layouts = list(tables)
    for index, (_, line) in enumerate(lines[: _HEADING_LINES + 1]):
        if mentions_slot(line) or any(table.fits(line) for table in layouts):
            warn_of_headings(lines[:index], file, report)
            return lines[index:]
    return lines


def parse_lines(
    lines: Sequence[Line], parse: Callable[[int, str], Row | None], file: str, report: Report
) -> Iterator[tuple[int, Row]]:
    """Yield each line's number and row. A bad line is reported and reading goes on, so one report lists them all."""
    for number, line in lines:
        try:
            row = parse(number, line)
        except BadInputError as error:
            report.error(file, number, error.message, error.remedy)
        else:
            if row is not None:
                yield number, row


def explain_separators(line: str) -> BadInputError | None:
    """Name the way in which a spreadsheet or an editor has respelled the line, if it is one of the usual ways."""
    start = line[: limits.ID_LENGTH]
    return next((BadInputError(cause, _SAVE_WITH_TABS) for sign, cause in _MISSHAPEN if sign.match(start)), None)


def explain_misfit(first: Line, kind: str, remedy: str) -> BadInputError:
    """Say why no layout fits a file, going by its first line."""
    number, line = first
    columns = _count_columns(line.rstrip().count("\t") + 1)
    message = f"The line has {columns} and fits no layout of {kind}: {quote(line)}."
    error = explain_separators(line) if mentions_slot(line) else None
    return BadInputError(error.message, error.remedy, number) if error else BadInputError(message, remedy, number)


def _count_columns(count: int) -> str:
    return "1 column" if count == 1 else f"{count} columns"


@lru_cache(maxsize=1 << 16)
def clean_pair(query: str, slot: str) -> Pair:
    """Spell a query id and a slot name as the rest of the program expects them."""
    # LDC names key files after their slot, so it wrote a comma where an early slot name has a slash.
    pair = query.strip(), slot.strip().lower().replace(",", "/")
    if not all(pair):
        raise BadInputError("The query id or the slot name is missing.", "Fill it in, or remove the line.")
    if len(query) + len(slot) > limits.ID_LENGTH:
        limits.check_lengths(ids=pair)
    return pair


def split_pair(joined: str) -> Pair:
    query, _, slot = joined.partition(":")
    return clean_pair(query, slot)
