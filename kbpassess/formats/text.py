"""From bytes to text, and from text to lines, as the official scorers see them."""

from charset_normalizer import from_bytes

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError

BLANKS = "".join(map(chr, range(0x21)))
"""What Java's `trim()` removes. Python's `strip()` would take no-break spaces too, and so change what matches."""

Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""

_SAVE_AS_TEXT = "Save it as plain text in UTF-8."


def decode(data: bytes) -> str:
    # An empty sample makes the first encoding that decodes win. Given text, the library also weighs how natural it
    # looks, and then reads some valid UTF-8 as cp1252, which garbles fillers and shifts offsets.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadInputError("The file is not text in UTF-8, UTF-16 or Windows-1252.", _SAVE_AS_TEXT)
    text = str(match)
    if (position := text.find("\0")) >= 0:
        message = "The file holds a NUL character: it is damaged, not text, or UTF-16 without a byte-order mark."
        raise BadInputError(message, _SAVE_AS_TEXT, locate_line(text, position))
    _check_line_lengths(text)
    return text


def _check_line_lengths(text: str) -> None:
    start = 0
    while (stop := start + limits.ENTRY_LENGTH + 1) <= len(text):
        end = max(text.rfind("\n", start, stop), text.rfind("\r", start, stop))
        if end < 0:
            message = f"The line has over {limits.ENTRY_LENGTH:,} characters."
            raise BadInputError(message, "Look for missing line ends.", locate_line(text, start))
        start = end + 1


def split_lines(text: str, first: int = 1) -> list[Line]:
    """Return the lines that are not blank. `splitlines()` would also break at characters that fillers may hold."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > limits.LINES:
        raise BadInputError(f"The file has over {limits.LINES:,} lines.", "Split it into smaller files.")
    # Joining files with `cat` leaves their byte-order marks at the start of lines.
    lines = text.replace("\n\ufeff", "\n").split("\n")
    return [(number, line) for number, line in enumerate(lines, first) if line.strip()]


def locate_line(text: str, position: int) -> int:
    return 1 + max(text.count("\n", 0, position), text.count("\r", 0, position))
