"""A mention's document, read in the knowledge base's vector space."""

from collections import defaultdict
from functools import cached_property

from linking.base.index import KnowledgeBase
from linking.base.profiles import Profile, Vector, weigh_terms
from linking.base.schema import ANALYSER
from linking.cues import list_cues, weigh_cues
from linking.names import make_key
from linking.records import Mention
from linking.reformulation import list_names, locate
from linking.spotting import TOKEN, blank_tags, spot_names

_KINDRED = 20
_NEAR, _CLOSE = 300, 60
_LONGEST = 50_000
"""Of a longer document only this much is read: the opening for its topic, and each mention's surroundings."""


class Reading:
    def __init__(self, base: KnowledgeBase, text: str) -> None:
        self.base = base
        self.text = blank_tags(text)
        self.opening = self.text[:_LONGEST]
        self.vector = self.weigh(self.opening)
        self.names = set(list_names(self.opening).keys.values())
        self.name_vector = self.weigh(" ".join(list_names(self.opening).counts))
        self.lower_words = {word for word in TOKEN.findall(self.opening) if word.islower()}

    def weigh(self, text: str) -> Vector:
        return weigh_terms(ANALYSER.analyze(text), self.base.rarity)

    @cached_property
    def kindred(self) -> list[Profile]:
        """The entries most like the document. They lend it words and names that a short text lacks."""
        terms = (self.base.match("text", term, self.vector[term]) for term in self.topic)
        return [profile for profile, _ in self.base.find(self.base.either(terms), _KINDRED, is_broad=True)]

    @cached_property
    def kindred_vector(self) -> Vector:
        total: defaultdict[str, float] = defaultdict(float)
        for profile in self.kindred:
            for term, weight in profile.vector.items():
                total[term] += weight / _KINDRED
        return dict(total)

    @cached_property
    def topic(self) -> list[str]:
        """The terms that best say what it is about. One that few entries have would match by accident."""
        common = [term for term in self.vector if self.base.rarity(term) < 0.75 and not term.isdigit()]
        return sorted(common, key=lambda term: -self.vector[term])[:14]


class Context:
    """A mention in its document. The vectors leave out the name's own terms, which every candidate has."""

    def __init__(self, reading: Reading, mention: Mention) -> None:
        self.reading, self.mention = reading, mention
        self.key, self.terms = make_key(mention.name), set(ANALYSER.analyze(mention.name))
        self.span = locate(mention, reading.text)
        start, stop = self.span or (0, 0)
        before, after = (
            (reading.text[max(start - _NEAR, 0) : start], reading.text[stop : stop + _NEAR]) if self.span else ("", "")
        )
        self.before, self.after = TOKEN.findall(before[-_CLOSE:])[::-1], TOKEN.findall(after[:_CLOSE])
        self.document = self._omit_name(reading.vector)
        self.near = self._omit_name(reading.weigh(f"{before} {after}"))
        self.close = self._omit_name(reading.weigh(f"{before[-_CLOSE:]} {after[:_CLOSE]}"))

    @cached_property
    def enclosing(self) -> str:
        """The key of the longer name that the mention is part of just here, or ""."""
        start, stop = self.span or (0, 0)
        first = max(start - _CLOSE, 0)
        names = spot_names(self.reading.text[first : stop + _CLOSE]) if self.span else ()
        key = next((make_key(name) for name, (a, b) in names if a < stop - first and b > start - first), "")
        return key if len(key) > len(self.key) else ""

    @cached_property
    def expected(self) -> dict[str, float]:
        """How much likelier each family of kinds is made by the words on either side, as a log-ratio."""
        return weigh_cues(list_cues(self.before, self.after))

    def _omit_name(self, vector: Vector) -> Vector:
        kept = dict(vector)
        for term in self.terms:
            kept.pop(term, None)
        return kept
