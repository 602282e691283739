"""The TAC entity-linking measures, under neleval's names, and their breakdown by part of the gold standard.

A mention is known by its id, which stands for its span. So queries without offsets can be scored, and two queries on
one span count twice, as they do for TAC's scorers of 2009 to 2013, where neleval would keep one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from linking.measures.comparisons import Clusters, Score, compare_b_cubed, compare_ceaf, compare_sets
from linking.records import UNKNOWN_TYPE, Link, Mention, is_nil


class _Row(NamedTuple):
    """One side's view of a mention. `entry` is empty for every NIL, while `cluster` is the link in full."""

    span: str
    docid: str
    entry: str
    type: str
    cluster: str


class Measure(NamedTuple):
    """Both sides `keep` some mentions, cut each down to `fields`, and `compare` what is left."""

    fields: tuple[str, ...]
    keep: str
    compare: Callable[[Clusters, Clusters], Score]


_KEEP: dict[str, Callable[[_Row], bool]] = {
    "all": lambda row: True,
    "linked": lambda row: bool(row.entry),
    "nil": lambda row: not row.entry,
}

MEASURES = {
    "strong_mention_match": Measure(("span",), "all", compare_sets),
    "strong_link_match": Measure(("span", "entry"), "linked", compare_sets),
    "strong_nil_match": Measure(("span",), "nil", compare_sets),
    "strong_all_match": Measure(("span", "entry"), "all", compare_sets),
    "strong_typed_mention_match": Measure(("span", "type"), "all", compare_sets),
    "strong_typed_link_match": Measure(("span", "entry", "type"), "linked", compare_sets),
    "strong_typed_nil_match": Measure(("span", "type"), "nil", compare_sets),
    "strong_typed_all_match": Measure(("span", "entry", "type"), "all", compare_sets),
    "entity_match": Measure(("docid", "entry"), "linked", compare_sets),
    "b_cubed": Measure(("span",), "all", compare_b_cubed),
    "b_cubed_plus": Measure(("span", "entry"), "all", compare_b_cubed),
    "mention_ceaf": Measure(("span",), "all", compare_ceaf),
    "typed_mention_ceaf": Measure(("span", "type"), "all", compare_ceaf),
    "mention_ceaf_plus": Measure(("span", "entry"), "all", compare_ceaf),
    "typed_mention_ceaf_plus": Measure(("span", "entry", "type"), "all", compare_ceaf),
}

# LDC's document ids: AFP_ENG_20300102.0007, eng-NG-00-1-2, bolt-eng-DF-0-1-2, and from 2015 ENG_NW_001278_….
_GENRES = {
    "NW": re.compile(r"[A-Z]{3}_[A-Z]{3}_\d{8}|[A-Z]{3}_NW_"),
    "WB": re.compile(r"[a-z]{3}-(?:NG|WL)-"),
    "DF": re.compile(r"bolt-[a-z]{3}-DF-|[A-Z]{3}_DF_"),
}


def is_right(link: str, gold: str) -> bool:
    """Any NIL is right for a gold NIL, whatever their clusters."""
    return link == gold or (is_nil(link) and is_nil(gold))


def is_typed(link: Link) -> bool:
    return link.type not in ("", UNKNOWN_TYPE)


def measure(
    system: Mapping[str, Link], gold: Mapping[str, Link], mentions: Iterable[Mention], *, found: Iterable[Mention] = ()
) -> dict[str, Score]:
    """Return `micro_accuracy`, `macro_accuracy` and every one of `MEASURES`.

    A gold mention that the system leaves out is a miss. A link for a query that has no gold link is dropped, unless it
    is among the mentions that the system `found` by itself, as from 2014: then it is spurious. Typed measures leave
    out, on both sides, the mentions whose gold type is missing or UKN.
    """
    spurious = {mention.id: mention.docid for mention in found}
    docids = {mention.id: mention.docid for mention in mentions} | spurious
    answered = {key: link for key, link in system.items() if key in gold or key in spurious}
    return _measure(answered, gold, docids)


def break_down(
    system: Mapping[str, Link], gold: Mapping[str, Link], mentions: Iterable[Mention], *, found: Iterable[Mention] = ()
) -> dict[str, dict[str, Score]]:
    """Measure `all`, then each part that has a mention: `KB`, `NIL`, `genre:NW`, `type:PER`, `mention:NOM` and so on.

    The gold standard decides which mentions a part has, and the part is scored as if there were no others.
    """
    mentions = list(mentions)
    docids = {mention.id: mention.docid for mention in mentions}
    parts: defaultdict[str, dict[str, Link]] = defaultdict(dict)
    for key, link in gold.items():
        parts["NIL" if is_nil(link.link) else "KB"][key] = link
        if genre := link.genre or _tell_genre(docids.get(key, "")):
            parts[f"genre:{genre}"][key] = link
        if is_typed(link):
            parts[f"type:{link.type}"][key] = link
        if link.mention_type:
            parts[f"mention:{link.mention_type}"][key] = link
    scores = {"all": measure(system, gold, mentions, found=found)}
    for name, part in sorted(parts.items()):
        scores[name] = _measure({key: system[key] for key in part if key in system}, part, docids)
    return scores


def score_b_cubed(system_labels: Sequence[Hashable], gold_labels: Sequence[Hashable]) -> Score:
    """Compare two clusterings of the same items, given as parallel labels."""
    if len(system_labels) != len(gold_labels):
        raise ValueError("The two clusterings label different numbers of items.")
    return compare_b_cubed(dict(enumerate(system_labels)), dict(enumerate(gold_labels)))


def _measure(system: Mapping[str, Link], gold: Mapping[str, Link], docids: Mapping[str, str]) -> dict[str, Score]:
    untyped = {key for key, link in gold.items() if not is_typed(link)}
    sides = _list_rows(system, gold, docids), _list_rows(gold, gold, docids)
    scores = _score_accuracy(system, gold)
    for name, (fields, keep, compare) in MEASURES.items():
        left_out = untyped if "type" in fields else set()
        scores[name] = compare(*(_cut_down(rows, fields, _KEEP[keep], left_out) for rows in sides))
    return scores


def _list_rows(links: Mapping[str, Link], gold: Mapping[str, Link], docids: Mapping[str, str]) -> list[_Row]:
    return [
        _Row(
            key,
            docids.get(key, key),
            "" if is_nil(link.link) else link.link,
            _join_types(link, gold.get(key, link)),
            link.link,
        )
        for key, link in links.items()
    ]


def _join_types(link: Link, gold: Link) -> str:
    """EDL wants the mention type right too. A system that was handed its mentions gives none, and so has gold's."""
    return f"{link.type}/{link.mention_type or gold.mention_type}" if gold.mention_type else link.type


def _cut_down(rows: list[_Row], fields: tuple[str, ...], keep: Callable[[_Row], bool], left_out: set[str]) -> Clusters:
    select = attrgetter(*fields)
    return {select(row): row.cluster for row in rows if keep(row) and row.span not in left_out}


def _score_accuracy(system: Mapping[str, Link], gold: Mapping[str, Link]) -> dict[str, Score]:
    """The macro mean is over gold entities: each entry and each NIL cluster, with bare NIL as one, as in 2009."""
    asked = Counter(link.link for link in gold.values())
    right = Counter(link.link for key, link in gold.items() if key in system and is_right(system[key].link, link.link))
    micro = right.total() / len(gold) if gold else 0.0
    macro = fmean(right[entity] / count for entity, count in asked.items()) if gold else 0.0
    return {"micro_accuracy": Score(micro, micro), "macro_accuracy": Score(macro, macro)}


def _tell_genre(docid: str) -> str:
    return next((genre for genre, sign in _GENRES.items() if sign.match(docid)), "")
