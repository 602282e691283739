"""Puts into words what speaks for a candidate."""

from linking.base.schema import spell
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
    if words := [word for term in strongest if (word := spell(term, f"{profile.title} {profile.text}"))]:
        evidence.append(f"Words in common: {', '.join(words)}.")
    names = (
        dict.fromkeys(name for *_, name in profile.relations)
        if profile.relation_vector.keys() & context.document.keys()
        else {}
    )
    if related := [name for name in names if name in context.reading.opening and make_key(name) != context.key]:
        evidence.append(f"Related, and in the document: {', '.join(related[:_MOST_RELATED])}.")
    return tuple(evidence)
