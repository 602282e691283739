"""What is known of each candidate of a mention, before the other mentions are looked at."""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.fuzz import ratio

from linking.arrays import Floats
from linking.base.lead import map_nouns, read_kinds
from linking.base.profiles import Profile, compare_vectors
from linking.candidates import ORIGINS, Candidate
from linking.context import Context
from linking.cues import FAMILY_OF_KIND, list_spellings, weigh_cues
from linking.names import make_key
from linking.places import find_places
from linking.records import Variant
from linking.reformulation import KINDS

TEXT, RELATIONS, POPULARITY = "text similarity", "relation similarity", "popularity"
"""The papers' features. Each origin of `candidates.ORIGINS` is a feature too, under its own name."""

_RELATIVE = (
    TEXT,
    RELATIONS,
    POPULARITY,
    "nearby similarity",
    "name similarity",
    "qualifier in the document",
    "anchors",
    "spelling",
    "citations",
    "kindred similarity",
    "kind expected",
)
_LOCATIVES = frozenset({"in", "at", "from", "near", "to", "of"})


def describe_candidates(
    context: Context, variants: Sequence[Variant], candidates: Sequence[Candidate]
) -> dict[str, Floats]:
    """Return nothing where there is no candidate."""
    if not candidates:
        return {}
    fuller = {kind: {make_key(v.name) for v in variants if v.kind == kind} for kind in KINDS}
    rows = [
        _compare_names(context, candidate, fuller)
        | _compare_contexts(context, candidate.profile)
        | _describe_entry(candidate.profile)
        for candidate in candidates
    ]
    columns: dict[str, Floats] = dict(
        zip(rows[0], np.array([list(row.values()) for row in rows], dtype=np.float32).T, strict=True)
    )
    is_named = (columns["name"] + columns["alias"] + columns["given"]) > 0
    for name in _RELATIVE:
        columns[f"{name}, over the best rival's"] = _lead_over_rivals(columns[name], columns[name])
    for name in (TEXT, POPULARITY):
        columns[f"{name}, over a namesake's"] = _lead_over_rivals(columns[name], columns[name] * is_named)
    shared = _describe_mention(context, variants) | {
        "candidates": len(candidates),
        "namesakes": is_named.sum(),
        "exact titles": columns["exact title"].sum(),
        "fuller names found": columns["variant"].sum(),
        "best text similarity": columns[TEXT].max(),
        "best qualifier": columns["qualifier in the document"].max(),
    }
    table = np.repeat(np.array(list(shared.values()), dtype=np.float32)[:, None], len(candidates), axis=1)
    return columns | dict(zip(shared, table, strict=True))


def _lead_over_rivals(values: Floats, rivals: Floats) -> Floats:
    """Return each value less the greatest of the other candidates' `rivals`, or less 0 if that is greater."""
    second, best = sorted([0.0, 0.0, *rivals.tolist()])[-2:]
    return np.asarray(values - np.where(rivals == best, second, best), dtype=np.float32)


def _compare_names(context: Context, candidate: Candidate, fuller: dict[str, set[str]]) -> dict[str, float]:
    profile, key, name = candidate.profile, context.key, context.mention.name
    ours, theirs = set(key.split()), set(profile.key.split())
    stems, cited = set(profile.title_terms), math.log1p(context.reading.base.count("cites", profile.key))
    return {
        **{origin: origin in candidate.origins for origin in ORIGINS},
        **{
            f"has the {kind} variant": bool(keys) and not keys.isdisjoint(profile.all_keys)
            for kind, keys in fuller.items()
        },
        "has the enclosing name": context.enclosing in profile.all_keys,
        "search score": candidate.score,
        "exact title": profile.title == name,
        "title but for case and marks": profile.title == profile.name and key == profile.key,
        "name before its comma": key in profile.keys["short"],
        "anchors": math.log1p(profile.anchors.get(name, 0)),
        "citations": cited,
        "citations, against the mention's": cited - math.log1p(context.reading.base.count("cites", key)),
        "spelling": ratio(key, profile.key) / 100,
        "mention's words in the name": len(ours & theirs) / len(ours or [""]),
        "mention's stems in the title": len(context.terms & stems) / len(context.terms or [""]),
        "other words in the name": len(theirs - ours),
        "name starts with the mention": profile.key.startswith(f"{key} "),
        "name ends with the mention": profile.key.endswith(f" {key}"),
        "mention starts with the name": key.startswith(f"{profile.key} "),
        "mention ends with the name": key.endswith(f" {profile.key}"),
        "mention in the text": min(profile.text.count(name), 5),
    }


def _compare_contexts(context: Context, profile: Profile) -> dict[str, float]:
    reading, vector, expected = context.reading, profile.vector, context.expected
    extra = [term for term in profile.title_terms if term not in context.terms]
    rarity = [reading.base.rarity(term) for term in extra]
    in_document = [context.document.get(term, 0) for term in extra]
    missing = [weight for weight, found in zip(rarity, in_document, strict=True) if not found]
    return {
        TEXT: compare_vectors(context.document, vector),
        RELATIONS: compare_vectors(context.document, profile.relation_vector),
        "nearby similarity": compare_vectors(context.near, vector),
        "close similarity": compare_vectors(context.close, vector),
        "name similarity": sum(
            [
                reading.name_vector[t] * vector[t]
                for t in sorted(reading.name_vector.keys() & vector.keys() - context.terms)
            ]
        ),
        "kindred similarity": sum(
            [
                reading.kindred_vector[t] * vector[t]
                for t in sorted(reading.kindred_vector.keys() & vector.keys() - context.terms)
            ]
        ),
        "qualifier in kindred entries": max((reading.kindred_vector.get(term, 0) for term in extra), default=0),
        "names in common": sum(
            [
                1 / math.log(2 + reading.base.count("cites", name))
                for name in profile.cites
                if name in reading.names and name != context.key
            ]
        ),
        "kind expected": expected[FAMILY_OF_KIND[profile.kind]],
        "kind expected, against the likeliest": expected[FAMILY_OF_KIND[profile.kind]] - max(expected.values()),
        "kindred entries of its kind": sum([other.kind == profile.kind for other in reading.kindred]),
        "text covered": sum([weight**2 for term, weight in vector.items() if term in context.document]),
        "topic covered": sum([term in vector for term in reading.topic if term not in context.terms]),
        "qualifier in the document": max(in_document, default=0),
        "qualifier covered": 1 - sum(missing) / sum(rarity) if any(rarity) else -1,
        "qualifier missing": max(missing, default=0),
        "qualifier nearby": sum([term in context.close for term in extra]) / len(extra) if extra else -1,
        "full name in the document": profile.key != context.key and profile.key in reading.names,
        "kind agrees with the next word": bool(profile.kind)
        and profile.kind in [map_nouns().get(word.lower()) for word in context.after[:1] + context.before[:2]],
    }


def _describe_entry(profile: Profile) -> dict[str, float]:
    return {
        POPULARITY: math.log1p(profile.inward + sum(profile.anchors.values())),
        "has relations": math.log1p(len(profile.relations)),
        "bracketed title": profile.title.endswith(")"),
        "dated title": any(len(term) == 4 and term.isdigit() for term in profile.title_terms),
        "text length": min(len(profile.text), 600),
        **{f"is a {kind}": profile.kind == kind for kind in read_kinds()},
    }


def _describe_mention(context: Context, variants: Sequence[Variant]) -> dict[str, float]:
    base, name, nouns = context.reading.base, context.mention.name, map_nouns()
    spelled = weigh_cues(list_spellings(name))
    before, after = (context.before or [""])[0], (context.after or [""])[0]
    words, places = context.key.split() or [""], {place.kind for place in find_places(name)}
    return {
        **{f"a {kind} variant exists": any(variant.kind == kind for variant in variants) for kind in KINDS},
        **{f"mention names a {kind}": kind in places for kind in ("country", "adjective", "state", "city")},
        **{f"{family} expected": odds for family, odds in context.expected.items()},
        "texts that cite the name": math.log1p(base.count("cites", context.key)),
        "ends a longer name": context.enclosing.endswith(context.key),
        "inside a longer name": bool(context.enclosing),
        "the longer name is known": base.count("key", context.enclosing) > 0,
        "in a list": before in (",", "and", "|") and after in (",", "and", "|"),
        **{f"spelled like a {family}": spelled[family] for family in ("person", "place", "organisation", "other")},
        "size of the base": math.log10(min(max(base.size, 5000), 500_000)),
        "words": len(words),
        "capitals": name.isupper(),
        "digits": any(map(str.isdigit, name)),
        "rarest word": max(map(base.rarity, context.terms), default=0),
        "entries with the name": math.log1p(base.count("key", context.key)),
        "entries with its last word": math.log1p(base.count("words", words[-1])),
        "also a common word": name.lower() in context.reading.lower_words or context.key in nouns,
        "ends in a noun of kind": words[-1] in nouns,
        "share of people with the surname": (base.count("sign", f"PER last {words[-1]}") + 0.2)
        / (base.count("words", words[-1]) + 1),
        "share of people with the first name": (base.count("sign", f"PER first {words[0]}") + 0.2)
        / (base.count("words", words[0]) + 1),
        "weight in the document": max((context.reading.vector.get(term, 0) for term in context.terms), default=0),
        "after “the”": before.lower() == "the",
        "after “in”": before.lower() == "in",
        "after a preposition": before.lower() in _LOCATIVES,
        "after a comma": before == ",",
        "after a capital": before.istitle() and before.lower() not in _LOCATIVES | {"the"},
        "after a verb or noun": before.islower() and len(before) > 4,
        "before a capital": after.istitle(),
        "before a word": after.islower() and len(after) > 3,
        "before a mark": not after.isalnum(),
    }
