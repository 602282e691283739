"""Puts into words what speaks for a candidate."""

import re

from linking.base.schema import ANALYSER
from linking.candidates import ORIGINS
from linking.cases import Case
from linking.names import make_key

_MOST_WORDS, _MOST_RELATED = 5, 3


def list_evidence(case: Case, at: int) -> tuple[str, ...]:
    (profile, origins, _), context = case.candidates[at], case.context
    shown = origins - {"inclusion", "edit distance", "given"} or origins
    evidence = [f"It {wording}." for origin, wording in ORIGINS.items() if origin in shown]
    shared = sorted(context.document.keys() & profile.vector.keys())
    strongest = sorted(shared, key=lambda term: -context.document[term] * profile.vector[term])[:_MOST_WORDS]
    if words := [word for term in strongest if (word := _spell(term, f"{profile.title} {profile.text}"))]:
        evidence.append(f"Words in common: {', '.join(words)}.")
    names = (
        dict.fromkeys(name for *_, name in profile.relations)
        if profile.relation_vector.keys() & context.document.keys()
        else {}
    )
    if related := [name for name in names if make_key(name) in context.reading.names and make_key(name) != context.key]:
        evidence.append(f"Related, and in the document: {', '.join(related[:_MOST_RELATED])}.")
    return tuple(evidence)


def _spell(stem: str, text: str) -> str:
    """Return the word of the text that has this stem."""
    words = re.findall(rf"\b{re.escape(stem[:3])}\w*", text, re.IGNORECASE)
    return next((word for word in words if ANALYSER.analyze(word) == [stem]), "")
