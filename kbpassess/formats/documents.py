"""Source documents. They are cut out as raw text, because offsets count every character of their markup."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath

from kbpassess.formats import limits
from kbpassess.formats.grids import Columns, choose_grids, open_grids, spell
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.tables import parse_lines
from kbpassess.formats.text import split_lines

Document = tuple[str, str]
"""An id and the text."""

COLUMNS = Columns(
    {
        "id": "docid document_id | id document doc file filename name",
        "text": "text content body document_text | contents",
    },
    needed=("id", "text"),
)

_JSON_START = re.compile(r'\s*\{\s*"')
_TAG = re.compile(r"<doc(?:\s[^<>]*)?>|(</doc\s*>)", re.IGNORECASE)
_UP_TO_LAST_END = re.compile(r".*</doc\s*>", re.IGNORECASE | re.DOTALL)
_TAG_LENGTH = 100
_ID_ATTRIBUTE = re.compile(r"""\sid\s*=\s*["']?([^"'>]*)""", re.IGNORECASE)
_ID_ELEMENT = re.compile(r"<doc(?:id|no)>([^<]*)<", re.IGNORECASE)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_JSON_SHAPE = 'Write one object on each line, such as {"id": "D1", "text": "…"}.'


def read_documents(text: str, file: str, report: Report) -> Iterator[tuple[int, Document]]:
    """Yield each document with the line that it starts on, from LDC's markup, JSON Lines or a plain text file."""
    name = PurePosixPath(file.removesuffix(".gz"))
    if name.suffix.lower() == ".txt" and not _TAG.search(text) and not _JSON_START.match(text):
        return iter([(1, (_check_id(name.stem, 1), text))])
    if text.lstrip().startswith(("{", "[")):
        return parse_lines(split_lines(text), _parse_json, file, report)
    _note_line_ends(text, file, report)
    return _cut_markup(text)


def stream_documents(
    chunks: Iterable[bytes], encoding: str, file: str, report: Report
) -> Iterator[tuple[int, Document]]:
    """Read a file of markup or JSON Lines that may not fit in memory, some whole documents at a time."""
    decoder = codecs.getincrementaldecoder(encoding)("surrogatepass" if encoding == "utf-16" else "surrogateescape")
    line, pending, is_json, found = 1, "", None, False
    for chunk in chain(chunks, [b""]):
        pending += (text := decoder.decode(chunk, final=not chunk))
        if bad := _UNSTORABLE.search(text):
            line += pending.count("\n", 0, len(pending) - len(text) + bad.start())
            message = "The line holds a NUL character, or is not text in UTF-8 or UTF-16."
            raise BadInputError(message, "Save a file of this size as plain text in UTF-8.", line)
        if is_json is None and (start := pending.lstrip()):
            is_json = start.startswith(("{", "["))
            if not is_json:
                _note_line_ends(pending, file, report)
        end = _find_last_end(pending, len(text), is_json=bool(is_json)) if chunk else len(pending)
        piece, pending = pending[:end], pending[end:]
        if is_json:
            yield from parse_lines(split_lines(piece, line), _parse_json, file, report)
        elif _TAG.search(piece) or not (chunk or found):
            found = True
            yield from _cut_markup(piece, line)
        line += piece.count("\n")
        if len(pending) > limits.ENTRY_LENGTH:
            message = f"No document ends within {limits.ENTRY_LENGTH:,} characters."
            raise BadInputError(message, "Look for a missing </DOC> or line end, or split the document.", line)


def _find_last_end(text: str, new: int, *, is_json: bool) -> int:
    """No document ends before the last `new` characters, though its closing tag may start a little before them."""
    start = max(len(text) - new - _TAG_LENGTH, 0)
    if is_json:
        return text.rfind("\n", start) + 1
    return match.end() if (match := _UP_TO_LAST_END.match(text, start)) else 0


def _note_line_ends(text: str, file: str, report: Report) -> None:
    if "\r\n" in text:
        message = "Lines end in CR LF, which counts as two characters."
        report.note(file, None, message, "If the runs counted one, convert the line ends to LF.")


def read_document_table(data: bytes, file: str, report: Report) -> Iterator[tuple[int, Document]]:
    grids = choose_grids(open_grids(file, data, COLUMNS), COLUMNS, file, report)
    number = 0
    for number, record in (row for grid in grids for row in grid.read(COLUMNS, file, report)):
        try:
            docid, text = _check_id(spell(record.get("id"), "id"), number), spell(record.get("text"), "text")
        except BadInputError as error:
            report.error(file, number, error.message, error.remedy)
            continue
        if not text.strip():
            report.warn(file, number, f"The document {quote(docid)} has no text.", "Fill it in, or remove the row.")
        yield number, (docid, text)
    if not number and not report.failed:
        raise BadInputError("The table lists no documents.", "Give each document a row under the header.")


def _cut_markup(text: str, line: int = 1) -> Iterator[tuple[int, Document]]:
    tags = _TAG.finditer(text)
    position, found = 0, False
    for opening in tags:
        line += text.count("\n", position, opening.start())
        position = opening.start()
        closing = next(tags, None)
        if opening[1] or closing is None or not closing[1]:
            message = "This </DOC> closes no document." if opening[1] else "The document that starts here never ends."
            raise BadInputError(message, "Put each document between <DOC> and </DOC>.", line)
        document = text[position : closing.end()]
        match = _ID_ATTRIBUTE.search(opening[0]) or _ID_ELEMENT.search(document)
        yield line, (_check_id(match[1] if match else "", line), document)
        found = True
    if not found:
        raise BadInputError("The file holds no documents.", "Put each document between <DOC> and </DOC>.")


def _parse_json(number: int, line: str) -> Document:
    try:
        record = json.loads(line)
    except RecursionError as error:
        raise BadInputError("The line's JSON is nested too deeply.", _JSON_SHAPE) from error
    except ValueError as error:
        raise BadInputError("The line is not valid JSON.", _JSON_SHAPE) from error
    match record:
        case {"id": str() | int() as docid, "text": str(text)}:
            if _UNSTORABLE.search(f"{docid}{text}"):
                message = f"Document {quote(str(docid))} holds a NUL or half of a surrogate pair."
                raise BadInputError(message, "Put a space in its place, so that offsets still hold.")
            return _check_id(str(docid), number), text
    raise BadInputError('The line has no "id" or no "text".', _JSON_SHAPE)


def _check_id(docid: str, line: int) -> str:
    docid = docid.strip()
    if not 0 < len(docid) <= limits.ID_LENGTH:
        message = f"The document has no id, or one of over {limits.ID_LENGTH} characters."
        raise BadInputError(message, "Give it a short id, in markup as an id attribute or a <DOCID> element.", line)
    return docid
