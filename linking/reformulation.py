"""Replaces an ambiguous name with a fuller one from its document (CUNY paper, section 2.2; CEA paper, section 2.3).

The papers run a coreference resolver and a name tagger. We take a document's runs of capitalised words as its names.
"""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from linking.base.lead import map_nouns
from linking.base.profiles import list_initials
from linking.names import Range, find_phrase, make_key
from linking.places import find_places
from linking.records import Mention, Variant

KINDS = {
    "surname": "the fullest name in the document",
    "acronym": "the acronym spelled out",
    "city": "the city with its state",
    "longer": "a longer name that contains it",
}
"""The first three replace the mention's name. A longer name may be something else's, so it only adds candidates."""

_WORD = r"(?:(?:[A-Z]\.){1,4}|(?:St|Mt|Ft)\.|[^\W\d_a-zß-ÿ][\w&]*(?:['’-][^\W\d_a-z]\w+|-\w+)*)"
_NAME = re.compile(
    rf"(?<![\w-]){_WORD}(?:(?:[ \t]*\n?[ \t]*)(?<=\s)(?:(?:of|for|the|de|la|van|von|der|bin|al|&)\s)*{_WORD}){{0,7}}"
)
_AFTER_COMMA = re.compile(rf",\s+({_WORD}\.?(?: {_WORD}){{0,2}})")
_OPENERS = frozenset(
    "the a an in on at as by for from with but and when while after before if although however during since then this "  # noqa: SIM905
    "mr mrs ms dr sir prof lord lady rev gen sen rep gov col capt lt of yesterday today later".split()
)
_MOST_LONGER = 3


def locate(mention: Mention, text: str) -> Range | None:
    """Return where the text has the mention: at its offsets if they fit, else the nearest occurrence of its name."""
    if mention.beg is not None and text.startswith(mention.name, mention.beg):
        return mention.beg, mention.beg + len(mention.name)
    if found := find_phrase(text, mention.name):
        return min(found, key=lambda span: abs(span[0] - (mention.beg or 0)))
    is_inside = mention.beg is not None and mention.end is not None and mention.beg <= mention.end < len(text)
    return (mention.beg or 0, (mention.end or 0) + 1) if is_inside else None


def reformulate(mention: Mention, text: str, kinds: Collection[str] = KINDS) -> tuple[str, tuple[Variant, ...]]:
    """Return the name to use for the mention, and every variant that the document offers."""
    key, span, names = make_key(mention.name), locate(mention, text), list_names(text)
    longer = [name for name in names.by_word.get(key.rpartition(" ")[2], []) if f" {key} " in f" {names.keys[name]} "]
    longer = sorted((name for name in longer if names.keys[name] != key), key=lambda name: -names.counts[name])
    found = {
        "surname": _complete_surname(key, longer, names),
        "acronym": _expand_acronym(mention.name, text, names),
        "city": _add_state(mention.name, span, text),
        "longer": longer[:_MOST_LONGER],
    }
    variants: dict[str, Variant] = {}
    for kind, fuller in found.items():
        for name in fuller if kind in kinds else []:
            variants.setdefault(name, Variant(kind, name))
    return next((name for kind, name in variants.values() if kind != "longer"), mention.name), tuple(variants.values())


class Names:
    """A document's names, with how often each occurs, its key, and the names that hold each word."""

    def __init__(self, text: str) -> None:
        self.counts = Counter(name for found in _NAME.findall(text) if (name := _trim(found)))
        self.keys = {name: make_key(name) for name in self.counts}
        self.by_word: dict[str, list[str]] = {}
        for name, key in self.keys.items():
            for word in set(key.split()):
                self.by_word.setdefault(word, []).append(name)


list_names = lru_cache(maxsize=16)(Names)


def _trim(name: str) -> str:
    words = name.split()
    while words and words[0].lower().rstrip(".") in _OPENERS:
        del words[0]
    return " ".join(words)


def _complete_surname(key: str, longer: list[str], names: Names) -> list[str]:
    """Take the fullest name that ends in the mention, less any titles. "Lake Dremmel" is nobody's name."""
    nouns, people = map_nouns(), []
    for name in longer if " " not in key and key not in nouns else []:
        words = name.split()
        titles = [at for at, word in enumerate(words) if nouns.get(word.lower()) == "person" or word == "of"]
        words = words[titles[-1] + 1 :] if titles else words
        is_plain = not any(word.lower() in nouns for word in words) and not find_places(" ".join(words))
        if 1 < len(words) <= 4 and is_plain and names.keys[name].endswith(f" {key}"):
            people.append(" ".join(words))
    # Of several people with the surname, the one named most is meant.
    return sorted((name for name in people if name.split()[0] in people[0].split()), key=len)[-1:]


def _expand_acronym(acronym: str, text: str, names: Names) -> list[str]:
    letters = acronym.replace(".", "")
    if not (letters.isalpha() and 1 < len(letters) < 9 and sum(map(str.isupper, letters)) > 1):
        return []
    quoted, wanted = re.escape(acronym), letters.lower()
    nearby = [
        text[max(0, found.start() - 150) : found.start()] for found in re.finditer(rf"\s\(\s*{quoted}\s*\)", text)
    ]
    tails = [" ".join(words[-size:]) for words in map(str.split, nearby[:3]) for size in range(2, len(wanted) + 5)]
    bracketed = re.findall(rf"\b{quoted}\s+\(([^()]{{5,100}})\)", text)[:3]
    for name in [*tails, *bracketed, *names.counts]:
        if name[0].lower() == wanted[0] and wanted in list_initials(name.replace(",", "")):
            return [" ".join(name.split())]
    # An acronym may take several letters of a word, or skip one: the name just before its brackets is good enough.
    return [
        name
        for before in nearby[:1]
        for name in map(_trim, _NAME.findall(before)[-1:])
        if " " in name and before.endswith(name)
    ]


def _add_state(name: str, span: Range | None, text: str) -> list[str]:
    for _, stop in [*([span] if span else []), *find_phrase(text, name)[:20]]:
        words = (found[1] if (found := _AFTER_COMMA.match(text, stop)) else "").split()
        own = {place.kind for place in find_places(name)}
        for region in (" ".join(words[:size]) for size in range(len(words), 0, -1)):
            kinds = {place.kind for place in find_places(region)}
            # In "Kent, Surrey" and "France, Spain" the comma makes a list.
            if "country" not in own and (
                "country" in kinds or ("state" in kinds and ("state" not in own or "city" in own))
            ):
                return [f"{name}, {region.rstrip('.') if len(region) > 7 else region}"]
    return []
