"""Cuts training examples down to what the paper's methods can learn from."""

from collections.abc import Sequence

import numpy as np

from linking.clustering.contract import Block, Example

_MOST_MENTIONS = 100

FEWEST_NAMES = 5
"""That can replace a shipped threshold or ranking."""


def keep_labelled(examples: Sequence[Example]) -> list[Example]:
    """Keep the mentions whose cluster is known, or a seeded sample of many, for the names that have a pair."""
    kept: list[Example] = []
    for block, labels in examples:
        places = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))[:_MOST_MENTIONS]).tolist()
        if len(places) > 1:
            part = Block([block.mentions[at] for at in places], [block.names[at] for at in places], block.corpus)
            kept.append((part, labels[places]))
    return kept
