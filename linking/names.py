"""Comparing names, and finding them in a document's raw text."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from linking.scripts import ABJAD, ACCENTS, MARKS, POINTS, is_whole

Range = tuple[int, int]
"""Characters from a start up to, but not including, a stop."""

_WORD = re.compile(rf"\w[\w{MARKS}]*")
_LETTERS = re.compile(rf"(?:[^\W_]+[{MARKS}]*)+")
_SPELLINGS = {"saint": "st", "ft": "fort", "mt": "mount"}
_DATE = re.compile(r"[\dX]{4}-[\dX]{2}-[\dX]{2}", re.IGNORECASE)
_MINOR_WORDS = frozenset({"the", "of", "and", "for", "de", "mr", "mrs", "ms", "dr", "inc", "ltd", "co", "corp", "s"})
_ESCAPES = {"&": "&(?:amp;)?", "<": "(?:<|&lt;)", ">": "(?:>|&gt;)", '"': '(?:"|&quot;)', "'": "(?:'|&apos;)"}


def fold(text: str) -> str:
    """Return the form in which two fillers count as equal: letter case and spacing set aside."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def strip_accents(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKD", text).translate(ACCENTS)


def make_key(name: str) -> str:
    """Set aside case, accents, punctuation and a leading "the". Other small words count: "of Peru" is no country."""
    words = _LETTERS.findall(strip_accents(name.casefold()).replace(".", "").replace("&", " and "))
    return " ".join([_SPELLINGS.get(word, word) for word in words]).removeprefix("the ")


@lru_cache(maxsize=1 << 16)
def list_words(name: str) -> tuple[str, ...]:
    """Return the words that tell a name apart, in lower case and without accents."""
    words = _WORD.findall(strip_accents(name.casefold()).replace(".", ""))
    return tuple([word for word in words if word not in _MINOR_WORDS] or words)


def make_acronym(name: str) -> str:
    words = list_words(name)
    return "".join(word[0] for word in words) if len(words) > 1 else ""


def is_normalised_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def compare_names(first: str, second: str) -> float:
    """Return from 0 to 1 how surely two fillers of one slot name the same thing; 0 where nothing suggests it."""
    if fold(first) == fold(second):
        return 1.0
    if is_normalised_date(first) and is_normalised_date(second):
        pairs = list(zip(first.upper(), second.upper(), strict=True))
        return 0.8 if all(a == b or "X" in (a, b) for a, b in pairs) else 0.0
    short, long = sorted((list_words(first), list_words(second)), key=len)
    if not short:
        return 0.0
    if set(short) <= set(long):
        return 0.7 + 0.25 * len(short) / len(long)
    if short == (make_acronym(" ".join(long)),):
        return 0.8
    if any(character.isdigit() for character in first + second):
        return 0.0
    return 0.7 if ratio(" ".join(short), " ".join(long)) >= 90 else 0.0


def find_phrase(text: str, phrase: str) -> list[Range]:
    """Find a phrase across line breaks and character entities: as whole words in its own case if it occurs so."""
    if not phrase.strip():
        return []
    forms = dict.fromkeys([phrase, unicodedata.normalize("NFC", phrase), unicodedata.normalize("NFD", phrase)])
    pattern = "|".join(r"\s+".join(map(_spell_pattern, form.split())) for form in forms)

    def find(flags: int) -> list[Range]:
        return [match.span() for match in re.finditer(pattern, text, flags) if match[0]]

    for flags in (re.NOFLAG, re.IGNORECASE):
        if found := [span for span in find(flags) if is_whole(text, *span)]:
            return found
    # Many languages inflect a name by adding to it.
    return [] if phrase.isascii() else find(re.NOFLAG)


@lru_cache(maxsize=1 << 12)
def _spell_pattern(word: str) -> str:
    letters = (c for c in word if c not in POINTS)
    return "".join(f"{c}[{POINTS}]*" if ABJAD.match(c) else _ESCAPES.get(c) or re.escape(c) for c in letters)


def find_mentions(text: str, name: str, entity_type: str) -> list[Range]:
    """Find an entity by its full name, and by the surname or acronym that writers go on to use."""
    found = find_phrase(text, name)
    short = "".join(name.split()[1:][-1:]) if entity_type == "PER" else make_acronym(name).upper()
    if len(short) > 2 and short in text:
        in_full_name = {offset for span in found for offset in range(*span)}
        for start, stop in (match.span() for match in re.finditer(rf"(?<!\w){re.escape(short)}(?!\w)", text)):
            before = text[max(start - 30, 0) : start].split()[-1:]
            # "Ada Brandt" is somebody else, where "Mr. Brandt" and "said Brandt" are not.
            is_other = entity_type == "PER" and bool(before) and before[0].istitle() and before[0].isalpha()
            if not is_other and start not in in_full_name:
                found.append((start, stop))
    return sorted(found)
