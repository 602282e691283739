"""The slots of TAC slot filling, 2010 to 2016, read from `data/slots.toml`, and a first guess at any other."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

YEARS = range(2010, 2017)

ENTITY_TYPES = ("PER", "ORG", "GPE")

FILLER_TYPES = (
    "person",
    "organization",
    "city",
    "state",
    "country",
    "date",
    "number",
    "title",
    "origin",
    "religion",
    "url",
    "cause",
    "charge",
    "alias",  # Another name of the query entity itself.
    "organization_or_place",
    "any_name",  # A person, an organisation or a place.
    "text",
)

_MINOR_WORDS = frozenset({"a", "an", "at", "by", "for", "has", "in", "is", "of", "on", "or", "the", "to", "was"})
_TYPE_WORDS = {"date": "date", "number": "number", "city": "city", "country": "country", "url": "url", "website": "url"}


@dataclass(frozen=True, slots=True)
class Slot:
    """A relation that a query asks for.

    `claim` is a sentence without its full stop that holds `{entity}` and `{filler}`. A `single` slot takes one
    answer from each run. `keywords` are lower-case words that often stand near a true answer.
    """

    name: str
    label: str
    claim: str
    definition: str
    single: bool
    filler_type: str
    keywords: tuple[str, ...]

    @property
    def entity_type(self) -> str:
        """The type of query that the slot belongs to, or "" if its name does not say."""
        return find_entity_type(self.name)


def find_entity_type(slot: str) -> str:
    prefix, colon, _ = slot.upper().partition(":")
    return prefix if colon and prefix in ENTITY_TYPES else ""


def fold_slot_name(name: str) -> str:
    """Spell a name so that "Founded By" and "founded_by" are one slot, and a key can hold it."""
    return "_".join(re.findall(r'[^\s\0-\x1f";]+', name.lower().replace(",", "/")))


def split_keywords(text: str) -> tuple[str, ...]:
    """Chinese and Japanese lists have commas and a semicolon of their own."""
    return tuple(re.findall(r"[^\s,;|\u3001\uff0c\uff1b]+", text.lower()))


def guess_slot(name: str, *, label: str = "") -> Slot:
    """Return a list-valued slot for a name that nobody has defined."""
    bare = name.partition(":")[2] if find_entity_type(name) else name
    words = re.findall(r"[^\s_/:{}-]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower())
    label = label or " ".join(words).capitalize() or name
    keywords = tuple(word for word in words if word not in _MINOR_WORDS)
    filler_type = next((_TYPE_WORDS[word] for word in reversed(words) if word in _TYPE_WORDS), "text")
    claim = f"{{entity}} — {label[:1].lower()}{label[1:]}: {{filler}}"
    return Slot(fold_slot_name(name), label, claim, "", False, filler_type, keywords)


def tac_slots(year: int) -> dict[str, Slot]:
    """Return the slots that a query of that year asks, under that year's names."""
    return {slot.name: slot for slot, asked in _list_slots(year) if asked}


def scorer_slots(year: int) -> dict[str, Slot]:
    """Return every slot that the year's official scorer knows. It drops any other from the score."""
    return {slot.name: slot for slot, _ in _list_slots(year)}


def _list_slots(year: int) -> Iterator[tuple[Slot, bool]]:
    if year not in YEARS:
        raise ValueError(f"TAC slots are known for {YEARS[0]} to {YEARS[-1]}, not for {year}.")
    for row in _read_table():
        if not row.get("since", year) <= year <= row.get("until", year):
            continue
        former = row.get("formerly")
        name = former["name"] if former and year <= former["until"] else row["name"]
        names = [f"{prefix}:{name}" for prefix in row["prefixes"]] if "prefixes" in row else [name]
        for name in names:
            yield _build_slot(name, row), row.get("asked", True)


def _build_slot(name: str, row: dict[str, Any]) -> Slot:
    return Slot(
        name=name,
        label=row["label"],
        claim=row["claim"],
        definition=row["definition"],
        single=row.get("single", False),
        filler_type=row["filler_type"],
        keywords=tuple(row["keywords"].split()),
    )


@cache
def _read_table() -> list[dict[str, Any]]:
    text = files("validation").joinpath("data/slots.toml").read_text(encoding="utf-8")
    rows: list[dict[str, Any]] = tomllib.loads(text)["slot"]
    return rows
