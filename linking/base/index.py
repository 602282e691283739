"""Looks things up in an indexed knowledge base."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import orjson
from tantivy import DocAddress, Index, Occur, Query, Searcher

from linking.base.profiles import Profile
from linking.base.schema import ANALYSER, CORE, SUMMARY, make_schema, prepare
from linking.names import make_key
from linking.records import TYPES, Entry

UNUSABLE = (OSError, ValueError)
"""What opening an index raises if any of its files is missing or cut short."""

_MOST_WORDS = 12


class KnowledgeBase:
    """Safe to share between threads. `given_types` are those that the base's own entries have."""

    def __init__(self, folder: Path) -> None:
        self._schema = make_schema()
        self._searcher = _open_searcher(folder)
        self.has_core = folder.joinpath(CORE).exists()
        self._core = _open_searcher(folder / CORE) if self.has_core else self._searcher
        self.size = self._searcher.num_docs
        self.given_types: list[str] = orjson.loads(folder.joinpath(SUMMARY).read_bytes())["types"]
        self.types = list(dict.fromkeys([*TYPES, *self.given_types]))
        self.rarity = lru_cache(maxsize=1 << 18)(self._measure_rarity)
        self._load = lru_cache(maxsize=1 << 14)(self._read)

    def get(self, entry_id: str) -> Entry | None:
        profile = self.find_profile(entry_id)
        return profile.entry if profile else None

    def find_profile(self, entry_id: str) -> Profile | None:
        return next((profile for profile, _ in self.find(self.match("id", entry_id), 1)), None)

    def name_relations(self, entry: Entry, limit: int) -> list[tuple[str, str]]:
        """Return predicates and names for a person to read: each name once, the plainly worded predicates first."""
        profile = self.find_profile(entry.id)
        pairs = [*entry.facts, *((predicate, name) for predicate, _, name in (profile.relations if profile else []))]
        worded = sorted(((_word_predicate(predicate), name) for predicate, name in pairs), key=lambda pair: not pair[0])
        first = {name: predicate for predicate, name in reversed(worded)}
        return [(first[name] or "related to", name) for name in dict.fromkeys(name for _, name in worded)][:limit]

    def search(self, text: str, limit: int) -> list[Entry]:
        """Find entries as a person types: by id or exact name, then by words and their beginnings, then near misses."""
        key = make_key(text[:200])
        if not key:
            return []
        *whole, last = key.split()[:_MOST_WORDS]
        begun = self._searcher.terms_with_prefix("words", last, limit=30) if len(last) > 1 else []
        endings = self.either(self.match("words", word) for word in {last, *(word for word, _ in begun)})
        queries = [
            self.either([self.match("id", text.strip()), self.match("key", key)]),
            self.require([*(self.match("words", word) for word in whole), endings]),
            self.resemble(key),
        ]
        found: dict[str, Profile] = {}
        for query in queries:
            if len(found) < limit:
                hits = [
                    profile
                    for profile, _ in self.find(Query.const_score_query(query, 1), 2 * limit, by_popularity=True)
                ]
                hits.sort(key=lambda hit: (hit.title != text.strip(), hit.key != key, not hit.key.startswith(key)))
                found |= {hit.id: hit for hit in hits}
        return [profile.entry for profile in found.values()][:limit]

    def find(
        self, query: Query, limit: int, *, by_popularity: bool = False, is_broad: bool = False
    ) -> list[tuple[Profile, float]]:
        """Return the best hits with their BM25 scores, which `by_popularity` multiplies by log popularity.

        Scoring takes time for every match, so a query that `is_broad` looks only at a large base's popular core.
        """
        searcher, weight = self._core if is_broad else self._searcher, "popularity" if by_popularity else None
        hits = searcher.search(query, limit, count=False, weight_by_field=weight).hits
        return [(self._load(searcher, address.segment_ord, address.doc), score) for score, address in hits]

    def count(self, field: str, term: str) -> int:
        return self._searcher.doc_freq(field, term)

    def count_matches(self, query: Query) -> int:
        return int(self._searcher.search(query, 1, count=True).count)  # type: ignore[attr-defined]

    def match(self, field: str, term: str, boost: float = 1.0) -> Query:
        """Only prose is scored by BM25. For names it would punish a famous entry for having many."""
        if field in ("title", "text"):
            return Query.boost_query(Query.term_query(self._schema, field, term, "freq"), boost)
        return Query.const_score_query(Query.term_query(self._schema, field, term, "basic"), boost)

    def quote(self, name: str) -> Query:
        """Match the texts that hold a name's words in order."""
        tokens = ANALYSER.pre_tokenize(name).tokens[:_MOST_WORDS]
        if len(tokens) < 2:
            return self.either(self.match("text", token.text) for token in tokens)
        return Query.phrase_query(self._schema, "text", [(token.position, token.text) for token in tokens])

    def resemble(self, key: str, edits: int = 2) -> Query:
        """Match names within so many edits, or fewer for short names, which would otherwise match everything."""
        return Query.fuzzy_term_query(self._schema, "key", key, min(edits, len(key) // 4))

    @staticmethod
    def either(queries: Iterable[Query], at_least: int = 1) -> Query:
        return Query.boolean_query([(Occur.Should, query) for query in queries], at_least)

    @staticmethod
    def require(queries: Iterable[Query], preferring: Sequence[Query] = ()) -> Query:
        return Query.boolean_query([*((Occur.Must, q) for q in queries), *((Occur.Should, q) for q in preferring)])

    def _read(self, searcher: Searcher, segment: int, number: int) -> Profile:
        document = searcher.doc(DocAddress(segment, number))
        return Profile(orjson.loads(document["entry"][0]), self.rarity)

    def _measure_rarity(self, term: str) -> float:
        """Inverse document frequency from 0 to 1, so that it means the same in a base of any size."""
        return math.log((self.size + 2) / (self.count("text", term) + 1)) / math.log(self.size + 2)


def is_usable(folder: Path) -> bool:
    try:
        KnowledgeBase(folder)
    except UNUSABLE:
        return False
    return True


def _open_searcher(folder: Path) -> Searcher:
    index = prepare(Index.open(str(folder)))
    index.config_reader("manual")
    return index.searcher()


def _word_predicate(predicate: str) -> str:
    """Return "place of birth" for fb:/people/person/place_of_birth, and "" for a bare code such as wd:P19."""
    last = re.split(r"[:/#.]", predicate)[-1]
    return "" if re.fullmatch(r"P\d+", last) else re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", last).lower()
