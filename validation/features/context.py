"""What the sentence around a filler says."""

from bisect import bisect_left
from functools import lru_cache

from validation.passages import Passage, mark_keywords

_STEPS = (0, 1, 2, 4, 7, 12, 20)


def find_topic(slot: str) -> str:
    """Return what slots that are worded alike in text share: `birth` for a birth's date, city and country."""
    return slot.rpartition("_of_")[2] if "_of_" in slot else "_".join(slot.replace(":", "_").split("_")[-2:])


def describe_position(passage: Passage | None) -> list[str]:
    if passage is None:
        return []
    place = passage.place
    who = "the document's subject" if place.is_subject else "named often" if place.mentions > 2 else "named in passing"
    if not place.mentions:
        return ["the entity is not in the document"]
    if passage.entity_at is None:
        back = "only later" if place.sentences_back is None else f"{_round(place.sentences_back)} sentences back"
        return ["the entity is not in the sentence", f"the entity is {who}, not here", f"the entity is named {back}"]
    side = "after" if passage.entity_at < passage.filler_at else "before"
    between = passage.tokens[slice(*passage.between_at)]
    names = sum(
        token.istitle() and not before.istitle() for before, token in zip(("", *between), between, strict=False)
    )
    return [
        f"the entity is {who}, here by {passage.mention}",
        f"the filler is {_round(len(between))} tokens {side} the entity",
        f"{_round(names)} names stand between, filler {side}",
        f"the filler is {side} the entity's {passage.mention}",
        *([f"a pronoun, {_round(place.sentences_back or 0)} sentences from the name"] * (passage.mention == "pronoun")),
    ]


def describe_citation(passage: Passage | None) -> list[str]:
    if passage is None:
        return []
    (start, stop), tokens = passage.filler_at, ("", *passage.tokens, "")
    signs = {
        "the justification names the entity": passage.is_name_cited,
        "a capitalised word comes just before the filler": start > 1 and tokens[start].istitle(),
        "a capitalised word comes just after the filler": tokens[stop + 1].istitle(),
        "a hyphen touches the filler": "-" in (tokens[start], tokens[stop + 1]),
        "the filler is in brackets": tokens[: start + 1].count("(") > tokens[: start + 1].count(")"),
        "the filler opens the sentence": start == 0,
    }
    return [sign for sign, holds in signs.items() if holds]


def describe_keywords(passage: Passage | None, own: frozenset[str], others: frozenset[str]) -> list[str]:
    """`others` are the keywords of other slots that take such fillers."""
    if passage is None:
        return []
    (start, stop), is_own = passage.filler_at, mark_keywords(passage.words, own)
    before, is_other = is_own[:start][::-1], mark_keywords(passage.words[:start], others)[::-1]
    nearest = next((gap for gap, holds in enumerate(before) if holds), None)
    rival = next((gap for gap, holds in enumerate(is_other) if holds and not before[gap]), None)
    signs = {
        f"a keyword is {_round(nearest or 0)} tokens before the filler": nearest is not None,
        "a keyword follows the filler closely": any(is_own[stop : stop + 4]),
        "a keyword stands between entity and filler": any(is_own[slice(*passage.between_at)]),
        "a keyword is in the filler": any(is_own[start:stop]),
        "no keyword is in the sentence": not any(is_own),
        "another slot's keyword is nearer": rival is not None and rival < (10 if nearest is None else nearest),
    }
    return [sign for sign, holds in signs.items() if holds]


def list_neighbours(passage: Passage | None) -> list[str]:
    if passage is None:
        return []
    (start, stop), words = passage.filler_at, ["start", "start", *_generalise(passage.tokens), "end", "end"]
    before, after = words[start : start + 2], words[stop + 2 : stop + 4]
    patterns = [f"{before[1]} FILLER", f"{' '.join(before)} FILLER", f"FILLER {after[0]}", f"FILLER {' '.join(after)}"]
    patterns.append(f"{before[1]} FILLER {after[0]}")
    if passage.entity_at:
        first, last = passage.entity_at
        patterns += [f"{words[first + 1]} ENTITY", f"ENTITY {words[last + 2]}"]
        between = words[passage.between_at[0] + 2 : passage.between_at[1] + 2]
        between = [word for word, earlier in zip(between, ["", *between], strict=False) if word != earlier]
        if len(between) <= 6:
            ends = ("ENTITY", "FILLER") if passage.entity_at < passage.filler_at else ("FILLER", "ENTITY")
            patterns.append(" ".join([ends[0], *between, ends[1]]))
    return patterns


def list_words_around(passage: Passage | None) -> list[str]:
    if passage is None:
        return []
    (start, stop), words = passage.filler_at, _generalise(passage.tokens)
    near = [f"“{word}” between" for word in words[slice(*passage.between_at)][:20]]
    near += [f"“{word}” before" for word in words[max(start - 7, 0) : start]]
    return list(dict.fromkeys([*near, *(f"“{word}” after" for word in words[stop : stop + 4])]))


@lru_cache(maxsize=1 << 12)  # A sentence holds many fillers.
def _generalise(tokens: tuple[str, ...]) -> tuple[str, ...]:
    """Put names and numbers aside, so that what is learned carries over, and holds nobody's name."""
    words = ["0" if token[0].isdigit() else "Name" if token[0].isupper() else token for token in tokens]
    return tokens[0].lower() if words[0] == "Name" and tokens[1:2] and tokens[1].islower() else words[0], *words[1:]


def _round(count: int) -> str:
    step = bisect_left(_STEPS, count)
    return f"over {_STEPS[-1]}" if step == len(_STEPS) else f"up to {_STEPS[step]}"
