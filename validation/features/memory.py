"""What earlier verdicts say about a response."""

import numpy as np

from linking.arrays import Bools, Floats, Ints
from validation.features.kinship import Kinship
from validation.pool import Judgments, Pool, combine_groups

_ANSWER, _CITED = "this answer", "this answer and document"


class Memory:
    """Counts verdicts on related responses, as they stood at a given moment for each response.

    A judged response is described as it was when served, so the model learns from what it will see when ranking.
    Merely leaving out its own verdict would leak that verdict through the others.
    """

    def __init__(self, pool: Pool, kinship: Kinship) -> None:
        self._kinship, self._is_single = kinship, pool.is_single
        self._answer, self._cited = pool.answer, combine_groups(pool.answer, pool.document)
        # Each wider group leaves out the narrow one within it, or all would repeat the same evidence.
        self._wider = {
            "this query and slot": (pool.kit, _ANSWER),
            "this query and document": (combine_groups(pool.query, pool.document), _CITED),
            "this query and filler": (combine_groups(pool.query, pool.filler), _ANSWER),
            "this slot and filler": (combine_groups(pool.slot, pool.filler), _ANSWER),
            "this slot, filler and document": (combine_groups(pool.slot, pool.filler, pool.document), _CITED),
        }

    def recall(self, judgments: Judgments, horizon: Ints) -> dict[str, Floats]:
        """Describe each response by the first `horizon[response]` verdicts."""
        sequence = np.array(judgments.sequence, dtype=np.int64)
        right = judgments.right[sequence]
        features: dict[str, Floats] = {}
        for outcome, chosen in (("right", right), ("wrong", ~right)):
            own = {_ANSWER: _count(self._answer, sequence, chosen, horizon)}
            own[_CITED] = _count(self._cited, sequence, chosen, horizon)
            features[f"this answer was {outcome} in this document"] = 1.0 * (own[_CITED] > 0)
            features[f"this answer was {outcome} in other documents"] = np.log1p(own[_ANSWER] - own[_CITED])
            for name, (group, narrow) in self._wider.items():
                counts = _count(group, sequence, chosen, horizon) - own[narrow]
                features[f"{outcome} verdicts for {name}"] = np.log1p(counts)
            features |= self._recall_kin(outcome, sequence, chosen, horizon)
        features |= self._recall_kin("inexact", sequence, judgments.inexact[sequence], horizon)

        is_filled = self._is_single & (features["right verdicts for this query and slot"] > 0)
        has_kin = np.any([features[f"{kind} was right"] for kind in self._kinship.kinds], axis=0)
        features["the slot's one answer is found"] = 1.0 * is_filled
        features["the slot's one answer is found, and this is unlike it"] = 1.0 * (is_filled & ~has_kin)
        return features

    def _recall_kin(self, outcome: str, sequence: Ints, chosen: Bools, horizon: Ints) -> dict[str, Floats]:
        first = np.full(self._kinship.size, np.inf)
        np.minimum.at(first, self._answer[sequence[chosen]], np.flatnonzero(chosen))
        earliest = {kind: -self._kinship.find_most(kind, -first, -np.inf) for kind in self._kinship.kinds}
        return {
            f"{kind} was {outcome}": 1.0 * (at[self._answer] < horizon)
            for kind, at in ({_ANSWER: first} | earliest).items()
        }


def select_signs_of_repeats(recalled: dict[str, Floats]) -> dict[str, Floats]:
    """Return the features that bear on whether a right response would add a class."""
    wanted = ("was right", "right verdicts for this query and slot", "is found", "unlike it")
    return {name: values for name, values in recalled.items() if name.endswith(wanted)}


def find_moments(judgments: Judgments) -> Ints:
    """Return how many verdicts came before each response's own; all of them for an unjudged one."""
    moments = np.full(len(judgments.judged), len(judgments.sequence))
    moments[judgments.sequence] = np.arange(len(judgments.sequence))
    return moments


def _count(group: Ints, sequence: Ints, chosen: Bools, horizon: Ints) -> Ints:
    """Count for each response the chosen verdicts in its group that came before its horizon."""
    members = group[sequence[chosen]]
    totals = np.bincount(members, minlength=len(group))
    counts = totals[group]
    partial = np.flatnonzero((counts > 0) & (horizon < len(sequence)))
    events = np.sort(members * len(sequence) + np.flatnonzero(chosen))
    before = np.searchsorted(events, group[partial] * len(sequence) + horizon[partial])
    counts[partial] = before - (np.cumsum(totals) - totals)[group[partial]]
    return counts
