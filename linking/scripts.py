"""What differs between scripts: where a word ends, which marks belong to a letter, and the direction of writing."""

import re
import unicodedata
from collections import Counter

MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c).startswith("M"))
"""Accents and vowel signs. Python does not count them as word characters, and so cuts a Hindi word at each vowel."""

POINTS = "".join(c for c in MARKS if "\u0591" <= c <= "\u0670") + "\u0640"
"""Hebrew and Arabic vowel points, and the stroke that stretches an Arabic word. Writers are free to leave them out."""

ABJAD = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
"""A Hebrew or Arabic letter."""

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""Thai, Lao, Burmese, Khmer, kana and Han, for use in a character class."""

ACCENTS = dict.fromkeys(
    point
    for span in (range(0x300, 0x900), range(0x1AB0, 0x3099), range(0xFE20, 0xFE30))
    for point in span
    if unicodedata.combining(chr(point))
)
"""A table that deletes the marks that a name can do without. Those of Indic scripts, Thai and kana spell the word."""

_IN_WORD = re.compile(rf"[\w{MARKS}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7a3]")
# Hebrew and Arabic join "and", "in", "to" and the like to the front of a name.
_PREFIX = re.compile(rf"(?<![\w{POINTS}])(?:[ובכלמשהوفبكل][{POINTS}]*){{1,3}}\Z")
_CLINGING = re.compile(f"[{MARKS}\u200d\ufe0f\U0001f3fb-\U0001f3ff]|(?<=\u200d).")
_LONGEST_CLUSTER = 16


def is_whole(text: str, start: int, stop: int) -> bool:
    """Tell whether a range is whole words, as far as its script shows where words end."""
    before, first, last, after = text[start - 1 : start], text[start], text[stop - 1], text[stop : stop + 1]
    starts = (
        not _IN_WORD.match(before)
        or _UNSPACED.search(before + first)
        or (ABJAD.match(first) and _PREFIX.search(text, max(start - _LONGEST_CLUSTER, 0), start))
    )
    # Korean joins its particles to the end of a name.
    return bool(starts and (not _IN_WORD.match(after) or _UNSPACED.search(last + after) or _HANGUL.match(after)))


def finish_letter(text: str, offset: int) -> int:
    """Move a cut forward until it parts no letter from its marks, and no emoji from its skin tone or joiner."""
    limit = offset + _LONGEST_CLUSTER
    while 0 < offset < limit and _CLINGING.match(text, offset):
        offset += 1
    return offset


def is_caseless(text: str) -> bool:
    """Tell whether there are letters, and all of a script such as Arabic or Han, where names have no capitals."""
    return text.lower() == text.upper() and any(map(str.isalpha, text))


def is_right_to_left(text: str) -> bool:
    """Go by most of the letters. A browser goes by the first, which in Hebrew news is often a firm's Latin name."""
    if text.isascii():
        return False
    kinds = Counter(map(unicodedata.bidirectional, text))
    return kinds["R"] + kinds["AL"] > kinds["L"]


def isolate(text: str) -> str:
    """Keep right-to-left words and their punctuation in order inside an English sentence."""
    return f"\u2067{text}\u2069" if is_right_to_left(text) else text
