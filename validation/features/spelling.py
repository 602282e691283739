"""What a filler's own words say, beside its slot's type and its entity's name."""

from functools import lru_cache

from rapidfuzz.fuzz import ratio

from linking.names import fold, list_words, make_acronym
from validation.features.shallow import find_shape
from validation.gazetteers import fits_type, label_filler

_LINKING_WORDS = frozenset({"in", "at", "to", "from", "with", "by", "on", "and", "or", "as", "of", "for", "is", "was"})


@lru_cache(maxsize=1 << 16)
def describe_type(filler: str, wanted: str) -> tuple[str, ...]:
    labels, shape = sorted(label_filler(filler)), find_shape(filler)
    fit = {
        True: "the filler's type fits",
        False: "the filler's type does not fit",
        None: "the filler's type is unknown",
    }
    kinds = [f"a known {label}" for label in labels] or [f"an unknown {shape.split()[0]}"]
    if shape == "date":
        kinds = [f"a date with {filler.upper().count('X')} digits missing"]
    kinds += [f"shaped as {shape}", f"in just these word lists: {', '.join(labels) or 'none'}"]
    return fit[fits_type(filler, wanted)], *(f"{wanted} wanted, filler is {kind}" for kind in kinds)


@lru_cache(maxsize=1 << 16)
def describe_edges(filler: str) -> tuple[str, ...]:
    """A filler that was cut badly shows it at its ends."""
    words = filler.split() or [""]
    first, last = words[0], words[-1]
    signs = {
        "starts with an article": first.lower() in ("the", "a", "an"),
        "starts with a small word before a name": first.islower() and not filler.islower(),
        "ends with a small word after a name": last.islower() and not filler.islower(),
        "starts or ends with a linking word": first in _LINKING_WORDS or last in _LINKING_WORDS,
        "holds a linking word": any(word in _LINKING_WORDS for word in words[1:-1]),
        "holds a possessive": "'s" in filler or "’s" in filler,
        "holds punctuation": any(mark in filler for mark in ',;:()"'),
        "is very short": len(filler) < 3,
        "is very long": len(words) > 6,
    }
    return tuple(f"the filler {sign}" for sign, holds in signs.items() if holds)


@lru_cache(maxsize=1 << 16)
def relate_to_entity(filler: str, name: str) -> str:
    ours, theirs = list_words(filler), list_words(name)
    if not ours or not theirs:
        return "unlike"
    relations = {
        "the same as": fold(filler) == fold(name),
        "a respelling of": set(ours) == set(theirs),
        "an acronym of": "".join(ours) == make_acronym(name) or "".join(theirs) == make_acronym(filler),
        "one word of": len(ours) == 1 and ours[0] in theirs,
        "part of": set(ours) < set(theirs),
        "a longer form of": set(ours) > set(theirs),
        "of the same last word as": ours[-1] == theirs[-1],
        "spelled much like": ratio(" ".join(ours), " ".join(theirs)) >= 70,
        "overlapping": bool(set(ours) & set(theirs)),
    }
    return next((relation for relation, holds in relations.items() if holds), "unlike")
