"""Lengths of dependency paths, from spaCy where the `parse` extra and an English model are installed."""

import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from linking.names import Range

Link = tuple[str, Range, Range]
"""A sentence, and two ranges of its characters."""

_SETTING, _PACKAGE = "KBPASSESS_SPACY_MODEL", "en_core_web_sm"
_UNUSED = ["attribute_ruler", "lemmatizer", "ner", "senter", "tagger"]

logger = logging.getLogger(__name__)


class Parser:
    def __init__(self, model: str) -> None:
        import spacy

        self._pipeline = spacy.load(model, exclude=_UNUSED)
        if not self._pipeline.has_pipe("parser"):
            raise ValueError("it has no dependency parser")

    def measure_paths(self, links: Sequence[Link]) -> list[int]:
        """Count the arcs on the shortest path between each link's ranges. Each distinct sentence is parsed once."""
        by_sentence = defaultdict(list)
        for number, (sentence, _, _) in enumerate(links):
            by_sentence[sentence].append(number)
        lengths = [0] * len(links)
        longest = self._pipeline.max_length
        parses = self._pipeline.pipe((sentence[:longest] for sentence in by_sentence), batch_size=64)
        for numbers, parse in zip(by_sentence.values(), parses, strict=True):
            for number in numbers:
                _, first, second = links[number]
                lengths[number] = _count_arcs(parse, first, second)
        return lengths


def find_parser() -> Parser | None:
    """Load the model in the folder that KBPASSESS_SPACY_MODEL names, or else the installed en_core_web_sm."""
    model = os.environ.get(_SETTING) or (_PACKAGE if find_spec(_PACKAGE) else "")
    return _load_parser(model) if model else None


@cache
def _load_parser(model: str) -> Parser | None:
    try:
        return Parser(model)
    except (ImportError, OSError, ValueError) as error:
        logger.warning("Using token distance, since the spaCy model %s cannot be loaded: %s", model, error)
        return None


def _count_arcs(parse: Any, first: Range, second: Range) -> int:
    up, down = _climb(parse, first), _climb(parse, second)
    return min(up[node] + down[node] for node in up.keys() & down.keys())


def _climb(parse: Any, span: Range) -> dict[int, int]:
    """Return the arcs from the range to each token above it. Should spaCy see several sentences, -1 joins them."""
    arcs: dict[int, int] = {}
    for token in parse:
        if token.idx < span[1] and span[0] < token.idx + len(token):
            for count, node in enumerate([token.i, *(ancestor.i for ancestor in token.ancestors), -1]):
                arcs[node] = min(count, arcs.get(node, count))
    return arcs or {-1: len(parse)}
