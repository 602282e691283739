"""Gives every mention a type, NILs included, from its spelling, its context and its candidates."""

from collections.abc import Mapping, Sequence

import numpy as np

from linking.arrays import Floats
from linking.cases import Case
from linking.cues import FAMILIES, FAMILY_OF_KIND, list_spellings, weigh_cues
from linking.features import POPULARITY
from linking.methods.contract import Weights
from linking.names import make_key
from linking.places import find_places
from linking.records import UNKNOWN_TYPE, Link

_FEWEST_OF_A_TYPE = 20
_FEWEST_TO_REPLACE = 300
"""Fewer typed mentions than this would make a worse model than the shipped one."""

_PLACES = ("GPE", "LOC", "FAC")


def train_types(cases: Sequence[Case], gold: Mapping[str, Link], start: Weights | None) -> Weights:
    typed = [
        (case, link.type)
        for case in cases
        if (link := gold.get(case.mention.id)) and link.type not in ("", UNKNOWN_TYPE)
    ]
    labels = [label for _, label in typed]
    common = {label for label in set(labels) if labels.count(label) >= _FEWEST_OF_A_TYPE}
    if start and (len(common) < 3 or len(typed) < _FEWEST_TO_REPLACE):
        return start
    from sklearn.linear_model import LogisticRegression  # Slow to import, and only training needs it.

    rows = [(_describe(case), label) for case, label in typed if label in common]
    model = LogisticRegression(C=0.3, max_iter=1000).fit(
        [list(row.values()) for row, _ in rows], [label for _, label in rows]
    )
    return {
        label: {"": round(bias, 3)} | {name: round(weight, 3) for name, weight in zip(rows[0][0], weights, strict=True)}
        for label, bias, weights in zip(
            model.classes_.tolist(), model.intercept_.tolist(), model.coef_.tolist(), strict=True
        )
    }


def choose_types(cases: Sequence[Case], chances: Sequence[Floats], weights: Weights) -> list[str]:
    return [_choose(case, own, weights) for case, own in zip(cases, chances, strict=True)]


def _choose(case: Case, chances: Floats, weights: Weights) -> str:
    """A type that the base itself gives the linked entry holds. One inferred from its text is only a hint."""
    given, best = case.context.reading.base.given_types, int(chances.argmax())
    linked = case.candidates[best].profile.type if best < len(case.candidates) else UNKNOWN_TYPE
    if linked != UNKNOWN_TYPE and linked in given:
        return linked
    features = _describe(case)
    odds = {
        label: table[""] + sum(table[name] * value for name, value in features.items())
        for label, table in weights.items()
    }
    if (hinted := _translate(linked, list(odds))) in odds:
        odds[hinted] += float(chances[best])
    return _translate(max(odds, key=lambda label: odds[label]), given)


def _translate(label: str, known: Sequence[str]) -> str:
    """Collections differ in what they call a place: TAC has GPE, and others LOC."""
    return label if label in known or label not in _PLACES else next((p for p in _PLACES if p in known), label)


def _describe(case: Case) -> dict[str, float]:
    context, base = case.context, case.context.reading.base
    words, places = (
        make_key(case.name.partition(", ")[0]).split() or [""],
        {place.kind for place in find_places(case.mention.name)},
    )
    namesakes, kin = dict.fromkeys(FAMILIES, 0.0), dict.fromkeys(FAMILIES, 0.0)
    for at, (profile, origins, _) in enumerate(case.candidates):
        is_named = not origins.isdisjoint({"name", "alias", "variant", "given", "adjective"})
        (namesakes if is_named else kin)[FAMILY_OF_KIND[profile.kind]] += 1 + float(case.features[POPULARITY][at])
    features = {
        "words": min(len(words), 4) / 2,
        "one word": len(words) == 1,
        "capitals": case.mention.name.isupper(),
        "after “the”": [word.lower() for word in context.before[:1]] == ["the"],
        "also a common word": case.mention.name.lower() in context.reading.lower_words,
        **{f"names a {kind}": kind in places for kind in ("country", "state", "city")},
        **{
            f"has a {kind} variant": any(v.kind == kind for v in case.variants)
            for kind in ("surname", "city", "acronym")
        },
        **{f"spelled like a {family}": odds / 3 for family, odds in weigh_cues(list_spellings(case.name)).items()},
        **{f"{family} expected": odds / 3 for family, odds in context.expected.items()},
    }
    for label, votes in (("namesakes", namesakes), ("other candidates", kin)):
        features |= {f"{label}: {family}": 3 * vote / (sum(votes.values()) + 1) for family, vote in votes.items()}
    for end, word in (("first", words[0]), ("last", words[-1])):
        counts = np.array([base.count("sign", f"{label} {end} {word}") for label in ("PER", "ORG", *_PLACES)])
        features |= {
            f"{end} word, type {at}": 2 * count / (counts.sum() + 1) for at, count in enumerate(counts.tolist())
        }
    return {name: float(value) for name, value in features.items()}
