"""The features of Table 4, named in words that can be shown on a page."""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from linking.arrays import Bools, Floats
from linking.names import fold, list_words, make_acronym
from validation.features.votes import tabulate_teams
from validation.gazetteers import LABELS, fits_type, is_date, label_filler
from validation.parsing import Parser
from validation.passages import Passage, mark_keywords
from validation.pool import Pool

Features = dict[str, Floats]

KEYWORD = "a keyword of the slot in the sentence"
DISTANCE = "distance from the entity to the filler"
LENGTH = "words in the filler"
SAME = "the filler is the entity's name"
SYSTEM_VOTES, ANSWER_VOTES = "share of teams giving the answer", "the answer's share of all given for the slot"

# Anything else is newswire. Each is sought in a document's id and opening tags.
_DOCUMENT_TYPES = {
    "a broadcast document": re.compile(r'source="(?:broadcast|telephone)|^(?:CNN|ABC|NBC|MSNBC)\w*_ENG', re.I),
    "a web document": re.compile(r'source="(?:blog|web|usenet)|<post\b|^(?:bolt-)?eng-(?:WL|NG|DF)-', re.I),
}
_LABEL_NAMES = {label: f"the filler is in the {label} gazetteer" for label in LABELS} | {
    "person": "the filler looks like a person",
    "organization": "the filler looks like an organisation",
}


class Distance(StrEnum):
    """How far apart entity and filler are taken to be. Weights are kept apart for each."""

    NONE = "none"
    TOKENS = "tokens"
    PARSE = "parse"


def find_best_line(pool: Pool, values: Floats) -> Floats:
    """Return for each response the greatest value among its lines."""
    best = np.full(len(pool), -np.inf)
    np.maximum.at(best, pool.lines.response, values)
    return best


def count_teams(pool: Pool) -> Floats:
    return np.asarray(tabulate_teams(pool, pool.answer).sum(axis=1)[pool.answer])


def mark_documented(pool: Pool) -> Bools:
    return np.array([response.docid in pool.documents for response in pool.responses], dtype=bool)


def describe_pool(pool: Pool) -> Features:
    """Return the shallow and the emergent features, which need no documents. A team is the paper's system."""
    names = {query.id: query.name for query in pool.queries.values()}
    keys = [(response.filler, names.get(response.query, "")) for response in pool.responses]
    rows = {key: _describe_filler(*key) for key in dict.fromkeys(keys)}
    table = np.array([list(rows[key].values()) for key in keys], dtype=float)
    features: Features = dict(zip(rows[keys[0]], table.T, strict=True))

    docids = {response.docid for response in pool.responses}
    for name, pattern in _DOCUMENT_TYPES.items():
        matching = {docid for docid in docids if pattern.search(f"{docid} {pool.documents.get(docid, '')[:400]}")}
        features[name] = np.array([response.docid in matching for response in pool.responses], dtype=float)

    answer, kit = pool.answer[pool.lines.response], pool.kit[pool.lines.response]
    features[SYSTEM_VOTES] = count_teams(pool) / len(set(pool.teams))
    features[ANSWER_VOTES] = np.bincount(answer)[pool.answer] / np.bincount(kit)[pool.kit]
    return features


def describe_context(pool: Pool, passages: Sequence[Passage | None], parser: Parser | None) -> Features:
    """Return the contextual features. The distance is in arcs or else in tokens, and 0 without the entity."""
    keywords = {name: frozenset(slot.keywords) for name, slot in pool.slots.items()}
    has_keyword = [
        passage is not None and any(mark_keywords(passage.words, keywords[response.slot]))
        for response, passage in zip(pool.responses, passages, strict=True)
    ]
    links = {row: (p.sentence, p.entity, p.filler) for row, p in enumerate(passages) if p and p.entity}
    distance = np.zeros(len(pool))
    if parser:
        distance[list(links)] = parser.measure_paths(list(links.values()))
    else:
        distance[list(links)] = [len(p.between) + 1 for p in passages if p and p.entity]
    apart = np.ones(len(pool))
    apart[list(links)] = 0
    return {
        KEYWORD: np.array(has_keyword, dtype=float),
        DISTANCE: distance,
        "the entity is not in the filler's sentence": apart,
    }


def _describe_filler(filler: str, name: str) -> dict[str, float]:
    words, labels = filler.split(), label_filler(filler)
    acronyms = ((make_acronym(name),), list_words(filler)), ((make_acronym(filler),), list_words(name))
    return {
        LENGTH: min(len(words), 10),
        "one name is the other's acronym": any(acronym == other for acronym, other in acronyms),
        "the filler is a web address": bool(fits_type(filler, "url")),
        **{feature: label in labels for label, feature in _LABEL_NAMES.items()},
        "the filler mixes letters and digits": any(map(str.isdigit, filler)) and any(map(str.isalpha, filler)),
        "the filler is a date": is_date(filler),
        "the filler is capitalised": all(word[0].isupper() for word in words[:1] + words[-1:]),
        SAME: fold(filler) == fold(name),
    }
