"""Finds the entries that a mention may refer to.

The CEA paper (section 2.4) takes every entry that matches, which can be 460,000. Here the index ranks the matches by
popularity and by their words in common with the document, and only the best of each source are kept.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from tantivy import Query

from linking.base.index import KnowledgeBase
from linking.base.lead import map_nouns
from linking.base.profiles import Profile, list_initials
from linking.context import Context
from linking.names import make_key
from linking.places import identify_country, name_country
from linking.records import Variant
from linking.reformulation import list_names

ORIGINS = {
    "name": "has this name",
    "alias": "is also called this",
    "inclusion": "has a name that contains it",
    "edit distance": "is spelled almost alike",
    "initials": "has these initials",
    "adjective": "is the country that it stands for",
    "given": "is called this in its own text",
    "variant": "has the fuller name",
}
"""Why an entry is a candidate. The first four are the paper's, and the next two come from its error analysis."""

MOST_CANDIDATES = 40
_MOST_WORDS = 10
_BROAD = 2000


class Candidate(NamedTuple):
    """`origins` is empty for one that only shares some words. `score` is the index's, as a share of its best hit's."""

    profile: Profile
    origins: frozenset[str]
    score: float


class _Search(NamedTuple):
    """`matches` is about how many entries the query must look at, where that may be many."""

    query: Query
    limit: int
    by_popularity: bool
    matches: int = 0


class _Forms(NamedTuple):
    key: str
    variants: list[str]
    countries: list[str]
    letters: str


def find_candidates(context: Context, variants: Sequence[Variant], voted: Iterable[str] = ()) -> list[Candidate]:
    """Return at most `MOST_CANDIDATES` entries, and those that other systems `voted` for."""
    base, forms = context.reading.base, _list_forms(context, variants)
    found: dict[str, tuple[Profile, float]] = {}
    for query, limit, by_popularity, matches in _plan_searches(context, forms) if forms.key else []:
        hits = base.find(query, limit, by_popularity=by_popularity, is_broad=matches > _BROAD)
        for profile, score in hits[: MOST_CANDIDATES - len(found)]:
            found.setdefault(profile.id, (profile, score / (hits[0][1] or 1)))
    for profile in filter(None, map(base.find_profile, voted)):
        found.setdefault(profile.id, (profile, 0.0))
    return [Candidate(profile, _find_origins(profile, forms), score) for profile, score in found.values()]


def _list_forms(context: Context, variants: Sequence[Variant]) -> _Forms:
    name, letters = context.mention.name, context.key.replace(" ", "")
    country = identify_country(name) or identify_country(name.removesuffix("s"))
    countries = [key for key in map(make_key, name_country(country)[:3]) if key != context.key]
    is_acronym = 1 < len(letters) < 8 and sum(map(str.isupper, name)) >= max(2, len(letters) - 1)
    return _Forms(
        context.key, [make_key(variant.name) for variant in variants], countries, letters if is_acronym else ""
    )


def _plan_searches(context: Context, forms: _Forms) -> Iterable[_Search]:
    base, key = context.reading.base, forms.key
    near = sorted((term for term in context.close if base.rarity(term) > 0.25), key=lambda term: -context.close[term])[
        :4
    ]
    hints = [term for term in dict.fromkeys([*context.reading.topic[:10], *near]) if term not in context.terms]
    liking = [base.match(field, term) for term in hints for field in ("title", "text")]
    words = key.split()[:_MOST_WORDS]

    exact = base.either(
        base.match("key", form, 5) for form in (key, context.enclosing, *forms.variants, *forms.countries)
    )
    matches = base.count_matches(exact)
    if matches:
        yield _Search(base.require([exact], liking), 8, False)
    if matches > 8:
        yield _Search(base.either([base.match("name", key, 10), base.match("key", key)]), 4, True)
    if forms.letters:
        matches = base.count("initials", forms.letters)
        yield _Search(base.require([base.match("initials", forms.letters, 10)], liking), 4, True, matches)
    titled = [base.match("title", term) for term in sorted(context.terms)]
    for name, limit in [(key, 8), *((country, 3) for country in forms.countries[:1])]:
        including = base.require(base.match("words", word) for word in name.split()[:_MOST_WORDS])
        matches = base.count_matches(including)
        if matches:
            yield _Search(base.require([including], [*liking, *titled]), limit, False, matches)
        if matches > limit:
            yield _Search(base.require([including], liking[::2]), limit, True, matches)
            yield _Search(base.require([including], liking), limit, True, matches)
            yield _Search(including, limit // 2, True, matches)
    if not base.count("key", key):
        yield from _plan_rescue(base, context, words, liking)
    if map_nouns().get(words[-1]) == "person":  # "The Senator" is likely the person whom the document names most.
        people = [name for name, _ in list_names(context.reading.opening).counts.most_common(3)]
        named = [word for name in people for word in make_key(name).split()]
        matches = sum(base.count("words", word) for word in named)
        yield _Search(base.either(base.match("words", word) for word in named), 2, True, matches)
    if context.terms:
        matches = min(base.count("text", term) for term in context.terms)
        yield _Search(base.require([base.quote(context.mention.name)], liking), 2, False, matches)


def _plan_rescue(base: KnowledgeBase, context: Context, words: list[str], liking: list[Query]) -> Iterable[_Search]:
    """No entry has the name, so try near spellings, parts of it, and its stems."""
    yield _Search(base.resemble(context.key), 2, True, base.size)  # Two edits lead through much of the dictionary.
    if base.has_core and not all(base.count("words", word) for word in words):  # An unknown word may be a slip.
        yield _Search(base.resemble(context.key, 1), 2, True)
    if len(words) > 1:
        parts = sorted({" ".join(part) for cut in range(1, len(words)) for part in (words[:cut], words[cut:])})
        yield _Search(base.either(base.match("name", part, len(part) ** 2) for part in parts), 3, True)
    terms = sorted(context.terms)[:_MOST_WORDS]
    stems = [base.match("title", term, 2) for term in terms]
    matches = sum(sorted(base.count("title", term) for term in terms)[:2])  # A match lacks one stem at most.
    yield _Search(base.require([base.either(stems, max(1, len(stems) - 1))], liking[::2]), 4, True, matches)


def _find_origins(profile: Profile, forms: _Forms) -> frozenset[str]:
    key, keys = forms.key, profile.keys
    holds = {
        "name": key == profile.key,
        "alias": key in keys["alias"] or key in keys["short"],
        "inclusion": any(f" {key} " in f" {other} " and key != other for other in profile.all_keys),
        "edit distance": 0 < Levenshtein.distance(key, profile.key, score_cutoff=2) <= 2,
        "initials": bool(forms.letters) and forms.letters in list_initials(profile.name),
        "adjective": profile.key in forms.countries,
        "given": key in keys["given"] and key != profile.key,
        "variant": not profile.all_keys.isdisjoint(forms.variants),
    }
    return frozenset(origin for origin, held in holds.items() if held)
