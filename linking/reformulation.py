"""Replaces an ambiguous name with a fuller one from its document (CUNY paper, section 2.2; CEA paper, section 2.3)."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from linking.base.lead import map_nouns
from linking.base.profiles import list_initials
from linking.names import Range, find_phrase, make_key
from linking.places import Place, find_places
from linking.records import Mention, Variant
from linking.spotting import CAPITALISED, spot_names

KINDS = {
    "surname": "the fullest name in the document",
    "acronym": "the acronym spelled out",
    "city": "the city with its state",
    "longer": "a longer name that contains it",
}
"""The first three replace the mention's name. A longer name may be something else's, so it only adds candidates."""

_AFTER_COMMA = re.compile(rf",\s+({CAPITALISED}\.?(?: {CAPITALISED}){{0,2}})")
_NO_GIVEN_NAME = re.compile(r"of|for|the|&|(?:North|South|East|West)(?:ern)?|New|Old|Great(?:er)?|\w{4,}(?:ing|al|ic)")
_SMALL_WORDS = r"\s+(?:(?:and|of|for|the)\s+){0,2}"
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
        self.counts = Counter(name for name, _ in spot_names(text))
        self.keys = {name: make_key(name) for name in self.counts}
        self.by_word: dict[str, list[str]] = {}
        for name, key in self.keys.items():
            for word in set(key.split()):
                self.by_word.setdefault(word, []).append(name)


list_names = lru_cache(maxsize=16)(Names)


def _complete_surname(key: str, longer: list[str], names: Names) -> list[str]:
    """Take the fullest name that ends in the mention, less any titles. "Lake Dremmel" is nobody's name."""
    nouns, people = map_nouns(), []
    is_surname = " " not in key and key not in nouns and all(place.kind == "city" for place in find_places(key)[:1])
    for name in longer if is_surname else []:
        words = name.split()
        titles = [at for at, word in enumerate(words) if nouns.get(word.lower()) == "person"]
        words = words[titles[-1] + 1 :] if titles else words
        is_plain = not any(word.lower() in nouns or _NO_GIVEN_NAME.fullmatch(word) for word in words[:-1])
        if 1 < len(words) <= 4 and is_plain and names.keys[name].endswith(f" {key}") and not words[-1].isupper():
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
    spelled = re.findall(rf"\b{_SMALL_WORDS.join(f'{letter}[a-z]+' for letter in letters.upper())}", text)[:1]
    for name in [*tails, *bracketed, *names.counts, *spelled]:
        if name[0].lower() == wanted[0] and wanted in list_initials(name.replace(",", "")):
            return [" ".join(name.split())]
    # An acronym may take several letters of a word, or skip one: the name just before its brackets is good enough.
    last = (name for before in nearby[:1] for name, (_, stop) in spot_names(before) if stop == len(before))
    return [name for name in last if " " in name]


def _add_state(name: str, span: Range | None, text: str) -> list[str]:
    own = find_places(name)
    if any(place.kind in ("country", "adjective") for place in own) or (not own and len(name.split()) > 2):
        return []
    elsewhere = [f",{rest[:80]}" for rest in text.split(f"{name},", 20)[1:]]
    for following in [text[span[1] : span[1] + 80] if span else "", *elsewhere]:
        words = (found[1] if (found := _AFTER_COMMA.match(following)) else "").split()
        for region in (" ".join(words[:size]) for size in range(len(words), 0, -1)):
            if _may_lie_in(own, find_places(region)):
                return [f"{name}, {region.rstrip('.') if len(words[0]) > 6 or ' ' in region else region}"]
    return []


def _may_lie_in(town: Sequence[Place], region: Sequence[Place]) -> bool:
    """In "Kent, Surrey" and "Leeds, Bradford" the comma makes a list. Small towns are in no gazetteer."""
    kinds = {place.kind for place in region}
    is_state = "state" in kinds and not any(p.kind == "city" and p.country == region[0].country != "US" for p in region)
    return "country" in kinds or (is_state and (not town or any(place.kind == "city" for place in town)))
