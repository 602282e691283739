"""Labels a filler by the word lists that hold it, and tells whether it is the kind of thing that its slot asks for."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from linking.names import is_normalised_date, make_key
from linking.places import find_places, identify_country
from linking.scripts import is_caseless
from validation.features.shallow import find_shape

LABELS = ("city", "state", "country", "title", "origin", "religion", "person", "organization")

_PLACES = {"city", "state", "country"}
_ACCEPTED = {
    "city": {"city"},
    "state": {"state"},
    "country": {"country"},
    "title": {"title"},
    "origin": {"origin", "country"},
    "religion": {"religion"},
    "person": {"person"},
    "organization": {"organization"},
    "organization_or_place": {"organization", *_PLACES},
    "any_name": {"person", "organization", *_PLACES},
    "alias": set(),
    "cause": set(),
    "charge": set(),
}
# The lists hold nearly every filler of these types, so that absence tells against one.
_CLOSED = {"country", "origin", "religion"}
_COMMON_NOUNS = {"title", "cause", "charge"}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:[12]\d{3}s?|\d{1,4} (?:bce?|ad|ce))"
_DATE = re.compile(
    rf"{_YEAR}(?: [\dx]{{2}}){{0,2}}|(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?(?: (?:of )?{_YEAR})?"
    rf"|{_DAY} {_DAY} (?:\d\d){{1,2}}|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_NUMBER = re.compile(
    r"\b(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|hundreds?|thousands?|millions?"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_AFTER_TITLE = re.compile(r" (?:of|for|in|at|to|on|elect|emeritus)\b")


@lru_cache(maxsize=1 << 16)
def label_filler(filler: str) -> frozenset[str]:
    """Return those of `LABELS` that hold the filler. Case, accents, punctuation and a leading "the" are set aside."""
    key, lists = make_key(filler), _read_lists()
    if not (words := key.split()):
        return frozenset()
    labels = {"origin" if place.kind == "adjective" else place.kind for place in find_places(filler)}
    if "country" in labels or "origin" in labels:
        # Small towns borrow countries' names, and no reader takes Mexico for one.
        labels.discard("city")
    is_organization = not labels and len(words) > 1 and not lists["organization"].isdisjoint(words)
    is_title = not labels and _AFTER_TITLE.split(key)[0].split()[-1] in lists["title"]
    is_person = not labels and words[0] in lists["person"] and len(words) <= 5
    faith = key.removesuffix(" church")
    holds = {
        "title": is_title,
        "origin": _is_origin(key) or all(map(_is_origin, words)),
        "religion": not lists["religion"].isdisjoint([faith, faith.split()[-1], words[-1].removesuffix("s")]),
        "person": (is_person and not is_organization) or key in lists["person"],
        "organization": is_organization and not is_title,
    }
    return frozenset(labels | {label for label, held in holds.items() if held})


def is_date(filler: str) -> bool:
    return is_normalised_date(filler) or _DATE.fullmatch(make_key(filler)) is not None


@lru_cache(maxsize=1 << 16)
def fits_type(filler: str, filler_type: str) -> bool | None:
    """Tell whether the filler is of one of the slots' `FILLER_TYPES`, or None where nothing can be said.

    An adjective may stand for its country ("the French firm"), so it is neither for nor against a place.
    """
    if is_caseless(filler) and not label_filler(filler):
        return None  # The word lists and date patterns are English.
    match filler_type:
        case "date":
            return is_date(filler)
        case "number":
            return _NUMBER.search(make_key(filler)) is not None and not (is_date(filler) and not filler.isdigit())
        case "url":
            return find_shape(filler.strip().lower()) == "url"
    if filler_type not in _ACCEPTED:
        return None
    labels = label_filler(filler)
    if labels & _ACCEPTED[filler_type]:
        return True
    if not any(map(str.isalpha, filler)) or (is_date(filler) and not filler.isalpha()):
        return False
    if filler_type not in _COMMON_NOUNS and filler.islower() and not labels:
        return False
    if filler_type == "alias" or ("country" in _ACCEPTED[filler_type] and identify_country(filler)):
        return None
    return False if filler_type in _CLOSED or _is_something_else(filler, filler_type) else None


def _is_something_else(filler: str, filler_type: str) -> bool:
    labels = label_filler(filler)
    if filler_type in ("person", "organization") and filler.isalpha():
        # Surnames, firms and clubs share their names with towns.
        labels -= {"city", "title"}
    return bool(labels)


def _is_origin(key: str) -> bool:
    return any(
        form in _read_lists()["origin"] or any(place.kind == "adjective" for place in find_places(form))
        for form in (key, key.removesuffix("s"))
    )


@cache
def _read_lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files("validation").joinpath("data/gazetteers.toml").read_text(encoding="utf-8"))
    return {label: frozenset(entry.replace("-", " ") for entry in text.split()) for label, text in lists.items()}
