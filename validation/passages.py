"""Finds, for every response, the sentence that holds its filler and the nearest mention of the entity there.

This is what the CUNY paper (section 8) wished for: offsets are hints, so a missing or partly wrong justification is
recovered from the filler's words, and the pool's own alternate names stand in for coreference.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from linking.names import Range, find_mentions, find_phrase, is_normalised_date
from linking.scripts import MARKS, UNSPACED
from validation.features.votes import tabulate_teams
from validation.markup import find_blocks, find_sentences
from validation.pool import Pool
from validation.quotes import find_quote
from validation.records import Query, Response

NAME, ALTERNATE_NAME, PRONOUN = "name", "alternate name", "pronoun"

_TOKEN = re.compile(rf"['’]s\b|(?:[^\W{UNSPACED}]+|[{MARKS}])+|\S")
_PRONOUNS = {"PER": frozenset({"he", "she", "his", "her", "him"}), "ORG": frozenset({"it", "its", "they", "their"})}
_REACH = 60
"""Tokens kept on each side of the filler. Text without full stops is one endless sentence."""


class Place(NamedTuple):
    """Where the entity stands in the whole document. `sentences_back` is None if it is not named before the filler."""

    mentions: int
    is_subject: bool
    sentences_back: int | None


class Passage(NamedTuple):
    """`filler` and `entity` are ranges of `sentence`, and `filler_at` and `entity_at` of its `tokens`.

    `mention` says how the entity is referred to there, or is empty. `words` are the tokens in lower case.
    """

    sentence: str
    tokens: tuple[str, ...]
    words: tuple[str, ...]
    filler: Range
    filler_at: Range
    entity: Range | None
    entity_at: Range | None
    mention: str
    place: Place
    is_name_cited: bool = False

    @property
    def between_at(self) -> Range:
        if self.entity_at is None:
            return 0, 0
        first, second = sorted((self.entity_at, self.filler_at))
        return first[1], max(first[1], second[0])

    @property
    def between(self) -> tuple[str, ...]:
        return self.words[slice(*self.between_at)]


def read_passages(pool: Pool) -> list[Passage | None]:
    """Return each response's passage, or None where its document, or its filler in that document, is missing."""
    by_document = defaultdict(list)
    for index, response in enumerate(pool.responses):
        if response.docid in pool.documents:
            by_document[response.docid].append(index)
    passages: list[Passage | None] = [None] * len(pool)
    alternates = _list_alternate_names(pool) if by_document else {}
    for docid, indices in by_document.items():
        reader = _Reader(pool.documents[docid], alternates)
        for index in indices:
            response = pool.responses[index]
            passages[index] = reader.read(response, pool.queries.get(response.query) or Query(response.query, "", ""))
    return passages


def mark_keywords(words: tuple[str, ...], keywords: frozenset[str]) -> list[bool]:
    """Tell which words belong to a keyword. One may be several tokens, as in Chinese, where each character is one."""
    marks = [word in keywords for word in words]
    if longer := _cut_keywords(keywords):
        for at, word in enumerate(words):
            for tokens in longer.get(word, ()):
                if words[at : at + len(tokens)] == tokens:
                    marks[at : at + len(tokens)] = [True] * len(tokens)
    return marks


@lru_cache(maxsize=1 << 10)
def _cut_keywords(keywords: frozenset[str]) -> dict[str, list[tuple[str, ...]]]:
    """Return the keywords of several tokens, by their first."""
    longer = defaultdict(list)
    for keyword in keywords:
        if len(tokens := tuple(_TOKEN.findall(keyword))) > 1:
            longer[tokens[0]].append(tokens)
    return longer


def _list_alternate_names(pool: Pool) -> dict[str, list[str]]:
    """Return each query's other names, as far as two teams agree on them."""
    teams = tabulate_teams(pool, pool.answer).sum(axis=1)[pool.answer]
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for response, count in zip(pool.responses, teams.tolist(), strict=True):
        if count > 1 and response.slot in pool.slots and pool.slots[response.slot].filler_type == "alias":
            names[response.query][response.filler] = None
    return {query: list(found) for query, found in names.items()}


class _Reader:
    """One document, cut into tokens once for all the responses that cite it."""

    def __init__(self, text: str, alternates: dict[str, list[str]]) -> None:
        self._text, self._alternates = text, alternates
        ranges = (span for block in find_blocks(text) for span in block.ranges)
        tokens = [match for start, stop in ranges for match in _TOKEN.finditer(text, start, stop)]
        self._starts, self._stops = [match.start() for match in tokens], [match.end() for match in tokens]
        self._tokens = tuple(match[0] for match in tokens)
        self._words = tuple(token.lower() for token in self._tokens)
        self._sentences = [bisect_left(self._starts, start) for start, _ in find_sentences(text)]
        self._occurrences: dict[str, list[Range]] = {}
        self._mentions: dict[str, list[tuple[Range, str]]] = {}
        self._passages: dict[tuple[str, Range, bool], Passage] = {}
        self._offsets: dict[str, list[Range]] = {}
        self._stretches: dict[Range, tuple[str, tuple[str, ...], tuple[str, ...]]] = {}

    def read(self, response: Response, query: Query) -> Passage | None:
        if query.id not in self._mentions:
            self._mentions[query.id] = self._find_entity(query)
        mentions = self._mentions[query.id]
        quoted = find_quote(self._text, response.quote) if response.quote else None
        cited = self._to_tokens([quoted]) if quoted else self._read_offsets(response, response.justification_offsets)
        filler = self._find_filler(response, near=cited or [span for span, _ in mentions])
        if filler is None:
            return None
        is_name_cited = any(start < last and first < stop for (start, stop), _ in mentions for first, last in cited)
        if (case := (query.id, filler, is_name_cited)) not in self._passages:
            self._passages[case] = self._cut_passage(filler, mentions, query.entity_type, is_name_cited=is_name_cited)
        return self._passages[case]

    def _to_tokens(self, ranges: list[Range]) -> list[Range]:
        spans = ((bisect_right(self._stops, start), bisect_left(self._starts, stop)) for start, stop in ranges)
        return [(first, last) for first, last in spans if first < last]

    def _read_offsets(self, response: Response, offsets: str) -> list[Range]:
        if offsets not in self._offsets:
            own = [(span.beg, span.end + 1) for span in response.spans(offsets) if span.docid == response.docid]
            self._offsets[offsets] = self._to_tokens(own)
        return self._offsets[offsets]

    def _find(self, phrase: str) -> list[Range]:
        if phrase not in self._occurrences:
            self._occurrences[phrase] = self._to_tokens(find_phrase(self._text, phrase))
        return self._occurrences[phrase]

    def _find_entity(self, query: Query) -> list[tuple[Range, str]]:
        others = (span for name in self._alternates.get(query.id, []) for span in self._find(name))
        named = self._to_tokens(find_mentions(self._text, query.name, query.entity_type))
        return sorted((dict.fromkeys(others, ALTERNATE_NAME) | dict.fromkeys(named, NAME)).items())

    def _find_filler(self, response: Response, *, near: list[Range]) -> Range | None:
        given, found = self._read_offsets(response, response.filler_offsets), self._find(response.filler)
        if not found and is_normalised_date(response.filler) and not given:
            found = self._find(response.filler[:4])
        candidates = found or given
        if len(candidates) == 1:
            return candidates[0]
        anchors = (given or near)[:_REACH]
        return min(candidates, key=lambda span: min((_measure_gap(span, a) for a in anchors), default=0), default=None)

    def _cut_passage(
        self, filler: Range, mentions: list[tuple[Range, str]], entity_type: str, *, is_name_cited: bool
    ) -> Passage:
        number = bisect_right(self._sentences, filler[0])
        following = self._sentences[bisect_left(self._sentences, filler[1]) :][:1] or [len(self._tokens)]
        first = max(self._sentences[number - 1] if number else 0, filler[0] - _REACH)
        last = min(following[0], filler[1] + _REACH)

        apart = [(span, kind) for span, kind in mentions if _measure_gap(span, filler)]
        pronouns = _PRONOUNS.get(entity_type, frozenset())
        here = [(span, kind) for span, kind in apart if first <= span[0] and span[1] <= last] or [
            ((at, at + 1), PRONOUN) for at in range(first, last) if mentions and self._words[at] in pronouns
        ]
        entity, mention = min(here, key=lambda found: _measure_gap(found[0], filler), default=(None, ""))
        earlier = [span[0] for span, _ in apart if span[0] < last]
        place = Place(
            mentions=len(mentions),
            is_subject=bool(mentions) and mentions[0][0][0] <= 3,
            sentences_back=max(number - bisect_right(self._sentences, earlier[-1]), 0) if earlier else None,
        )

        start = self._starts[first]

        def locate(span: Range) -> tuple[Range, Range]:
            return (self._starts[span[0]] - start, self._stops[span[1] - 1] - start), (span[0] - first, span[1] - first)

        characters, entity_at = locate(entity) if entity else (None, None)
        stretch = self._cut_stretch(first, last)
        return Passage(*stretch, *locate(filler), characters, entity_at, mention, place, is_name_cited)

    def _cut_stretch(self, first: int, last: int) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        """Return the text, tokens and words. One copy serves every filler in a sentence."""
        if (first, last) not in self._stretches:
            text = self._text[self._starts[first] : self._stops[last - 1]]
            sentence = re.sub(r"[^\S ]|<[^<>]*>", lambda found: " " * len(found[0]), text)
            self._stretches[first, last] = sentence, self._tokens[first:last], self._words[first:last]
        return self._stretches[first, last]


def _measure_gap(first: Range, second: Range) -> int:
    """Return 0 for ranges that overlap, 1 for neighbours, and so on."""
    return max(first[0] - second[1] + 1, second[0] - first[1] + 1, 0)
