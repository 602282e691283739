"""Telling what a file is: by its name in an evaluation folder, or else by what it holds."""

import re
from enum import StrEnum
from pathlib import PurePosixPath

from kbpassess.formats import keys, pairs, runs
from kbpassess.formats.links.edl import shows_edl, shows_flags
from kbpassess.formats.links.rows import could_be_links, read_links, shows_links
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.tables import SAMPLE_LINES, explain_misfit, mentions_slot
from kbpassess.formats.text import Line, decode, split_lines


class Kind(StrEnum):
    QUERIES = "queries"
    DOCUMENTS = "documents"
    RUN = "run"
    RUN_TABLE = "run table"
    DOCUMENT_TABLE = "document table"
    COLUMNS = "columns"
    SLOTS = "slots"
    KEY = "key"
    KEY_TABLE = "key table"
    LINK_TABLE = "link table"
    HISTORY = "history"
    PAIRS = "pairs"
    KNOWN = "known"
    MENTIONS = "mentions"
    MENTION_TABLE = "mention table"
    REGIONS = "quote regions"
    LINKS = "links"
    LINK_RUN = "link run"
    BASE = "base"
    UNRELATED = "unrelated"


SLOT_FILLING = frozenset(
    {Kind.QUERIES, Kind.RUN, Kind.RUN_TABLE, Kind.SLOTS, Kind.KEY, Kind.KEY_TABLE, Kind.PAIRS, Kind.KNOWN}
)
LINKING = frozenset({Kind.MENTIONS, Kind.MENTION_TABLE, Kind.REGIONS, Kind.LINKS, Kind.LINK_TABLE, Kind.LINK_RUN})
JUDGMENTS = frozenset({Kind.KEY, Kind.KEY_TABLE, Kind.LINKS, Kind.LINK_TABLE, Kind.HISTORY})


_FOLDERS = {"runs": Kind.RUN, "key": Kind.KEY, "docs": Kind.DOCUMENTS, "kb": Kind.BASE}
_FILES = {
    "queries.xml": Kind.QUERIES,
    "docs.sgm": Kind.DOCUMENTS,
    "docs.jsonl": Kind.DOCUMENTS,
    "key.tsv": Kind.KEY,
    "links.tab": Kind.LINKS,
    "columns.csv": Kind.COLUMNS,
    "slots.txt": Kind.PAIRS,
    "known.tsv": Kind.KNOWN,  # By name alone: its rows look like those of a run that was cut short.
}
_TEXT_FILE = re.compile(r"(?:^|/)(?:documents|texts|corpus|articles|sources)(?:\.zip|\.tgz)?/(?:.*/)?[^/]+\.txt$")
_PROSE = re.compile(r"(?:readme|licen[cs]e|copying|changelog).*|.*\.md")
# LDC's SF901:per:age, also after a file system or a browser has replaced or dropped the colons.
_KEY_FILE = re.compile(r"\d[\W_]?(?:per|org|gpe)", re.IGNORECASE)
_GOLD_FILE = re.compile(r"gold|truth|(?<![a-z])(?:key|links|answers)(?![a-z])")
_REGIONS_FILE = re.compile(r".*quote[ _-]?regions?(?:\.(?:tsv|tab|csv|txt))?")
_DATA_SUFFIXES = frozenset({"", ".csv", ".jsonl", ".out", ".run", ".sgm", ".tab", ".tsv", ".txt", ".xml"})
_UNREAD_SUFFIXES = {
    **dict.fromkeys((".ods", ".xls"), ("a spreadsheet of a type that is not read", "Save it as xlsx or CSV.")),
    **dict.fromkeys(
        (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zip", ".zst"),
        ("a damaged archive, or one of another type", "Pack the files again as an ordinary zip or tgz."),
    ),
}

_SAMPLE_LENGTH = 100_000
_LINKING_QUERIES = re.compile(r"\A\s*(?=<)(?s:.*?)<(?:\w+:)?kbpentlink[\s>/]")
_MARKUP = (
    (Kind.MENTIONS, _LINKING_QUERIES),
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
    if _REGIONS_FILE.fullmatch(file):  # Whichever folder it is in.
        return Kind.REGIONS
    kind = next((_FOLDERS[folder] for folder in reversed(folders) if folder in _FOLDERS), None)
    if kind in (None, Kind.DOCUMENTS, Kind.BASE) and _PROSE.fullmatch(file):
        return Kind.UNRELATED
    return Kind.COLUMNS if kind is Kind.RUN and _FILES.get(file) is Kind.COLUMNS else kind or _FILES.get(file)


def settle_task(kind: Kind, text: str) -> Kind:
    """Slot filling and linking give their queries, runs and keys the same names, so the content must tell which."""
    sample = text[:_SAMPLE_LENGTH]
    if kind in (Kind.QUERIES, Kind.RUN) and _LINKING_QUERIES.match(sample):
        return Kind.MENTIONS
    if kind in (Kind.RUN, Kind.KEY):
        lines = split_lines(sample)[:SAMPLE_LINES]
        slotted = _recognise_table(lines) or any(mentions_slot(line) for _, line in lines)
        is_plain = not slotted and (shows_links(lines) or could_be_links(lines))
        if is_plain or shows_edl(lines):
            return Kind.LINK_RUN if kind is Kind.RUN else Kind.LINKS
    return kind


def has_tac_rows(text: str, kind: Kind | None = None) -> bool:
    """Whether some of the first lines fit one of TAC's layouts, of any kind or of the one given."""
    lines = [] if text.lstrip().startswith("{") else split_lines(text[:_SAMPLE_LENGTH])[:SAMPLE_LINES]
    found = _recognise_table(lines)
    return found is kind if kind else bool(found) or shows_links(lines) or shows_edl(lines)


def recognise_markup(sample: str) -> Kind | None:
    return next((kind for kind, sign in _MARKUP if sign.search(sample)), None)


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
    kind = _recognise_text(path.name, sample)
    # These folders' names are too common to decide over the content, as docs/ does.
    return Kind.DOCUMENTS if kind is Kind.UNRELATED and sample.strip() and _TEXT_FILE.search(str(path)) else kind


def _recognise_text(file: str, sample: str) -> Kind:
    lines = split_lines(sample)[:SAMPLE_LINES]
    # Rows come first, because a filler may hold a scrap of markup. Markup with a line that passes for a row is rarer.
    rows = [] if sample.lstrip().startswith(("<", "{")) else lines
    if shows_edl(rows):
        return Kind.LINKS if shows_flags(rows) or _GOLD_FILE.search(file) else Kind.LINK_RUN
    if kind := _recognise_table(rows) or recognise_markup(sample):
        return kind
    if damaged := next((line for line in lines if mentions_slot(line[1])), None):
        raise explain_misfit(damaged, "a run or a key", "Correct it if it is one, and otherwise leave the file out.")
    return _tell_gold_from_run(file, rows) if shows_links(rows) else Kind.UNRELATED


def _recognise_table(lines: list[Line]) -> Kind | None:
    return next((kind for kind, tables in _TABLES if any(t.fits(line) for _, line in lines for t in tables)), None)


def _tell_gold_from_run(file: str, lines: list[Line]) -> Kind:
    """A genre marks gold and a confidence marks a run. The short layouts are alike, which leaves the file's name."""
    links = read_links(lines, file, Report(), gold=False).links.values()
    if any(link.confidence is not None for link in links):
        return Kind.LINK_RUN
    return Kind.LINKS if _GOLD_FILE.search(file) or any(link.genre for link in links) else Kind.LINK_RUN
