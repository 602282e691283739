"""What the opening of an entry's text says: the kind of thing that it is, and the other names that it goes by."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_REACH = 400
_LIFE = re.compile(
    r"\((?:[^()]*[;,] )?(?:born |b\. |née |(?:c\. )?(?:\d{1,2} \w+ |\w+ \d{1,2}, )\d{3,4}[^()]{0,40}[–-])"
)
_BRACKETS = re.compile(r"\s*\([^()]*\)")
_COPULA = re.compile(r"\b(?:is|was|are|were)\b")
_PHRASE_END = re.compile(r"\b(?:in|of|from|by|that|who|which|for|on|at|with|based|located|known)\b|\.(?:\s|$)")
_NAME = r"[^\W\d_a-z][\w.&'’-]*(?: (?:(?:of|the|and|de|la|von|van|for) )*[^\W_a-z][\w.&'’-]*){0,7}"
_SUBJECT = re.compile(rf"{_NAME}(?=,| \(| is | was | are | were )")
_OTHER_NAME = re.compile(
    rf"(?:\b(?:as|called|or|formerly|officially|abbreviated|nicknamed|simply|to|named)(?: the)?:? |[(;] ?)"
    rf"[\"“]?({_NAME})"
    r"(?=[\"”,;)]| \(| or | and | is | was | in |\.? ?$)"
)


@cache
def read_kinds() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("linking").joinpath("data/kinds.toml").read_text(encoding="utf-8"))


@cache
def map_nouns() -> dict[str, str]:
    return {noun: kind for kind, row in read_kinds().items() for noun in row["nouns"].split()}


def infer_kind(text: str) -> str:
    """Return a key of `read_kinds`, or "". In "is a county cricket club in Kent" the last noun before "in" decides."""
    lead, nouns = text[:_REACH], map_nouns()
    plain = _BRACKETS.sub("", lead)
    if _LIFE.search(lead[:150]) and not lead.startswith("The "):
        return "person"
    copula = _COPULA.search(plain.partition(". ")[0]) or (
        None if " represent" in plain[:120] else _COPULA.search(plain)
    )
    for phrase in _PHRASE_END.split(plain[copula.end() :] if copula else plain)[:2]:
        words = re.findall(r"\b[a-z]+\b", phrase if copula else phrase.lower())
        if kinds := [kind for word in words if (kind := nouns.get(word) or nouns.get(word.removesuffix("s")))]:
            return kinds[-1]
    return ""


def find_type(kind: str) -> str:
    return read_kinds().get(kind, {}).get("type", "")


def list_given_names(text: str) -> list[str]:
    """Return the subject of the first sentence, and the names that stand between it and the verb."""
    lead = text[:_REACH]
    copula = _COPULA.search(lead)
    if not copula:
        return []
    subject = _SUBJECT.match(lead)
    return [*([subject[0]] if subject else []), *_OTHER_NAME.findall(lead, 0, copula.end() + 1)][:8]
