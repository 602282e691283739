"""Telling what a file is: by its name in an evaluation folder, or else by what it holds."""

import re
from enum import StrEnum
from pathlib import PurePosixPath

from kbpassess.formats import keys, pairs, runs
from kbpassess.formats.problems import BadInputError
from kbpassess.formats.tables import SAMPLE_LINES, explain_misfit, mentions_slot
from kbpassess.formats.text import decode, split_lines


class Kind(StrEnum):
    QUERIES = "queries"
    DOCUMENTS = "documents"
    RUN = "run"
    KEY = "key"
    PAIRS = "pairs"
    KNOWN = "known"
    UNRELATED = "unrelated"


_FOLDERS = {"runs": Kind.RUN, "key": Kind.KEY, "docs": Kind.DOCUMENTS, "kb": Kind.UNRELATED}
_FILES = {
    "queries.xml": Kind.QUERIES,
    "docs.sgm": Kind.DOCUMENTS,
    "docs.jsonl": Kind.DOCUMENTS,
    "key.tsv": Kind.KEY,
    "slots.txt": Kind.PAIRS,
    "known.tsv": Kind.KNOWN,  # By name alone: its rows look like those of a run that was cut short.
}
_PROSE = re.compile(r"(?:readme|licen[cs]e|copying|changelog).*|.*\.md")
# LDC's SF901:per:age, also after a file system or a browser has replaced or dropped the colons.
_KEY_FILE = re.compile(r"\d[\W_]?(?:per|org|gpe)", re.IGNORECASE)
_DATA_SUFFIXES = frozenset({"", ".csv", ".jsonl", ".out", ".run", ".sgm", ".tab", ".tsv", ".txt", ".xml"})
_UNREAD_SUFFIXES = {
    **dict.fromkeys((".ods", ".xls", ".xlsx"), ("a spreadsheet", "Save it as text with a TAB between columns.")),
    **dict.fromkeys(
        (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zip", ".zst"),
        ("a damaged archive, or one of another type", "Pack the files again as an ordinary zip or tgz."),
    ),
}

_SAMPLE_LENGTH = 100_000
_MARKUP = (
    (Kind.QUERIES, re.compile(r"<(?:kbpslotfill|query\s)")),
    (Kind.DOCUMENTS, re.compile(r'(?:^|>)[ \t]*<doc[\s>]|\A\s*\{.*"text"\s*:', re.IGNORECASE | re.MULTILINE)),
)
_TABLES = (
    (Kind.KEY, tuple(keys.TABLES.values())),
    (Kind.RUN, (*runs.TABLES.values(), runs.NIL_LINE)),
    (Kind.PAIRS, (pairs.PAIRS,)),
)


def recognise_name(name: str) -> Kind | None:
    """Return the kind that a path declares. The innermost folder decides, so wrapping folders do not matter."""
    *folders, file = name.lower().removesuffix(".gz").split("/")
    kind = next((_FOLDERS[folder] for folder in reversed(folders) if folder in _FOLDERS), None)
    if kind in (None, Kind.DOCUMENTS) and _PROSE.fullmatch(file):
        return Kind.UNRELATED
    return kind or _FILES.get(file)


def recognise_content(name: str, data: bytes) -> Kind:
    """Return the kind of a loose file. One that may be a damaged run is refused: passed over, it would go unnoticed."""
    path = PurePosixPath(name.lower())
    suffix = PurePosixPath(path.name.removesuffix(".gz")).suffix
    try:
        sample = decode(data)[:_SAMPLE_LENGTH]
    except BadInputError as error:
        if unread := _UNREAD_SUFFIXES.get(suffix):
            raise BadInputError(f"The file is {unread[0]}.", unread[1]) from error
        if suffix in _DATA_SUFFIXES or suffix[1:].isdigit() or mentions_slot(data[:_SAMPLE_LENGTH].decode("latin-1")):
            raise
        return Kind.UNRELATED

    if not sample.strip():
        if _KEY_FILE.search(path.name):
            return Kind.KEY
        if suffix in _DATA_SUFFIXES:
            raise BadInputError("The file is empty.", "Copy it again, or leave it out.")
    return _recognise_text(sample)


def _recognise_text(sample: str) -> Kind:
    lines = split_lines(sample)[:SAMPLE_LINES]
    # Rows come first, because a filler may hold a scrap of markup. Markup with a line that passes for a row is rarer.
    if not sample.lstrip().startswith(("<", "{")):
        for kind, tables in _TABLES:
            if any(table.fits(line) for _, line in lines for table in tables):
                return kind
    for kind, sign in _MARKUP:
        if sign.search(sample):
            return kind
    if damaged := next((line for line in lines if mentions_slot(line[1])), None):
        raise explain_misfit(damaged, "a run or a key", "Correct it if it is one, and otherwise leave the file out.")
    return Kind.UNRELATED
