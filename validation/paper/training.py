"""Trains both steps, once without documents and once for each distance that can be measured here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from linking.arrays import Bools, Floats, Ints
from validation.paper import rules
from validation.paper.features import (
    ANSWER_VOTES,
    DISTANCE,
    KEYWORD,
    SYSTEM_VOTES,
    Distance,
    Features,
    describe_context,
    describe_pool,
    mark_documented,
)
from validation.paper.selection import fit_dense, select_model
from validation.parsing import find_parser
from validation.passages import read_passages
from validation.pool import Judgments, Pool, number_groups
from validation.strategies.contract import Example, Weights

_FEWEST = 10
"""Right responses, and others, that a regression needs: one of each for every fold."""
_KEPT = 0.99
"""The share of right responses that the distance filter lets through."""


class _Rows(NamedTuple):
    """Judged responses of one pool. `by_rules` is the log-odds that the rules give them."""

    features: Features
    adjustments: Features
    by_rules: Floats
    labels: Bools
    slots: list[str]
    queries: list[str]


def train(examples: Sequence[Example]) -> Weights:
    """Return `models`, by distance. Each has `slots` (the regressions), `amounts` and perhaps `longest`."""
    parts: dict[Distance, list[_Rows]] = {distance: [] for distance in Distance}
    for pool, judgments in examples:
        if judgments.judged.any():
            for distance, rows in _list_rows(pool, judgments).items():
                parts[distance].append(rows)
    return {"models": {distance.value: _train_model(found) for distance, found in parts.items() if found}}


def _list_rows(pool: Pool, judgments: Judgments) -> dict[Distance, _Rows]:
    features, adjustments = describe_pool(pool), rules.describe_adjustments(pool)
    by_rules = rules.apply_rules(pool, features)

    def select(rows: Ints, features: Features, adjustments: Features) -> _Rows:
        responses = [pool.responses[row] for row in rows]
        slots, queries = [r.slot for r in responses], [r.query for r in responses]
        return _Rows(
            _take(features, rows), _take(adjustments, rows), by_rules[rows], judgments.right[rows], slots, queries
        )

    found = {Distance.NONE: select(np.flatnonzero(judgments.judged), features, adjustments)}
    if len(rows := np.flatnonzero(judgments.judged & mark_documented(pool))):
        passages = [p if judged else None for p, judged in zip(read_passages(pool), judgments.judged, strict=True)]
        for parser in dict.fromkeys([None, find_parser()]):
            context = describe_context(pool, passages, parser)
            distance = Distance.PARSE if parser else Distance.TOKENS
            found[distance] = select(rows, features | context, adjustments | {KEYWORD: context[KEYWORD]})
    return found


def _train_model(parts: list[_Rows]) -> dict[str, Any]:
    features, adjustments = _join([part.features for part in parts]), _join([part.adjustments for part in parts])
    labels, by_rules = np.concatenate([p.labels for p in parts]), np.concatenate([p.by_rules for p in parts])
    slots = np.array([slot for part in parts for slot in part.slots])
    queries = number_groups((number, query) for number, part in enumerate(parts) for query in part.queries)

    regressions, held_out = {}, np.full(len(labels), np.nan)
    for slot in np.unique(slots).tolist():
        rows = np.flatnonzero(slots == slot)
        if _is_enough(labels[rows]):
            selection = select_model(_take(features, rows), labels[rows], queries[rows], (SYSTEM_VOTES, ANSWER_VOTES))
            regressions[slot], held_out[rows] = selection

    # A regression has often used already what an adjustment knows, and the rules have not, so each gets its amounts.
    rows = np.flatnonzero(~np.isnan(held_out))
    amounts = {
        "regression": _estimate_amounts(_take(adjustments, rows), held_out[rows], labels[rows]),
        "rules": _estimate_amounts(adjustments, by_rules, labels),
    }
    model: dict[str, Any] = {"slots": regressions, "amounts": amounts}
    if DISTANCE in features and len(lengths := features[DISTANCE][labels & (features[DISTANCE] > 0)]) >= 100:
        model["longest"] = int(np.ceil(np.quantile(lengths, _KEPT)))
    return model


def _estimate_amounts(adjustments: Features, first_step: Floats, labels: Bools) -> dict[str, float]:
    """Leave out what the data cannot show, so that it keeps its usual amount."""
    if not _is_enough(labels):
        return {}
    names = [name for name, column in adjustments.items() if np.count_nonzero(column) >= _FEWEST]
    design = np.array([adjustments[name] for name in names]).T
    return dict(zip(names, fit_dense(design, labels, np.zeros(len(names)), first_step).round(4).tolist(), strict=True))


def _is_enough(labels: Bools) -> bool:
    return bool(min(labels.sum(), (~labels).sum()) >= _FEWEST)


def _take(features: Features, rows: Ints) -> Features:
    return {name: column[rows] for name, column in features.items()}


def _join(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
