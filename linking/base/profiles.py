"""An entry with what linking needs of it, each part worked out when it is first asked for."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from linking.base.lead import find_type
from linking.base.schema import ANALYSER
from linking.names import make_key
from linking.records import UNKNOWN_TYPE, Entry

Vector = dict[str, float]
"""TF-IDF weights by stem, of length 1."""

Rarity = Callable[[str], float]

_SMALL_WORDS = frozenset({"of", "the", "and", "for", "de", "in", "at", "on", "s"})


def weigh_terms(terms: Iterable[str], rarity: Rarity) -> Vector:
    counts = Counter(terms)
    weights = [rarity(term) * (1 + math.log(n)) if n > 1 else rarity(term) for term, n in counts.items()]
    length = math.hypot(*weights) or 1.0
    return dict(zip(counts, [weight / length for weight in weights], strict=True))


def compare_vectors(first: Vector, second: Vector) -> float:
    # Sorted, since the order of a set, and so the rounding of a sum, differs between processes.
    return sum([first[term] * second[term] for term in sorted(first.keys() & second.keys())])


def list_keys(row: Mapping[str, Any]) -> dict[str, set[str]]:
    """Return an entry's names as keys, by where they come from. "Dremmel, Orvia" is also called "Dremmel"."""
    name = row["name"]
    sources = {
        "name": [name],
        "short": [name.partition(", ")[0]] if ", " in name else [],
        "alias": [*row["aliases"], *row["anchors"], *([row["title"]] if row["title"] not in ("", name) else [])],
        "given": row["given"],
    }
    return {source: {key for text in texts if (key := make_key(text))} for source, texts in sources.items()}


def list_initials(name: str) -> set[str]:
    """Return a name's initials with and without its small words."""
    words = make_key(name.partition(", ")[0]).split()
    forms = "".join([word[0] for word in words]), "".join([word[0] for word in words if word not in _SMALL_WORDS])
    return {form for form in forms if len(form) > 1}


class Profile:
    def __init__(self, row: dict[str, Any], rarity: Rarity) -> None:
        self._row, self._rarity = row, rarity
        self.id: str = row["id"]
        self.name: str = row["name"]
        self.title: str = row["title"] or row["name"]
        self.text: str = row["text"]
        self.kind: str = row["kind"]
        self.cites: list[str] = row["cites"]
        self.inward: int = row["inward"]
        self.anchors: dict[str, int] = row["anchors"]
        self.relations: list[tuple[str, str, str]] = row["relations"]
        self.type: str = row["type"] if row["type"] not in ("", UNKNOWN_TYPE) else find_type(self.kind) or UNKNOWN_TYPE

    @property
    def entry(self) -> Entry:
        row, relations = self._row, tuple((predicate, other) for predicate, other, _ in self.relations)
        facts = tuple((predicate, value) for predicate, value in row["facts"])
        return Entry(
            self.id, self.name, self.title, self.text, self.type, tuple(row["aliases"]), self.anchors, relations, facts
        )

    @cached_property
    def key(self) -> str:
        return make_key(self.name)

    @cached_property
    def keys(self) -> dict[str, set[str]]:
        return list_keys(self._row)

    @cached_property
    def all_keys(self) -> set[str]:
        return set().union(*self.keys.values())

    @cached_property
    def title_terms(self) -> list[str]:
        return ANALYSER.analyze(self.title)

    @cached_property
    def vector(self) -> Vector:
        return weigh_terms(self.title_terms + ANALYSER.analyze(self.text), self._rarity)

    @cached_property
    def relation_vector(self) -> Vector:
        """The CEA paper's pseudo-document (section 2.5.1): the names of related entries. We add the plain facts."""
        names = [*(name for *_, name in self.relations), *(value for _, value in self._row["facts"])]
        return weigh_terms(ANALYSER.analyze(" ".join(names)), self._rarity) if names else {}

    @cached_property
    def related(self) -> set[str]:
        return {other for _, other, _ in self.relations}
