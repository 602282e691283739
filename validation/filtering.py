"""Slot Filler Validation: which responses to keep, and one run merged from them all.

Section 5.3 of the CUNY BLENDER paper cuts at a confidence of 0.5. We cut where the confidences themselves expect the
best F1, which needs no key and follows a pool that is richer or poorer than those the model was trained on.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from linking.arrays import Bools, Floats, Ints
from linking.names import compare_names, fold
from linking.places import identify_country
from validation.hops import count_hops, mark_rooted, name_child
from validation.live.strategy import Live
from validation.paper.rules import THRESHOLD
from validation.paper.strategy import Paper
from validation.pool import Judgments, Pool
from validation.records import Run, RunLine
from validation.strategies.building import build_strategy
from validation.strategies.contract import Setup

MERGED = "merged"

# "Vice president" is not "president", and each spelling of an alias is an answer of its own.
_TOLD_APART_BY_ANY_WORD = frozenset({"alias", "title", "number", "url"})
_COUNTRIES = frozenset({"country", "origin"})
_MOST_COMPARISONS = 100
"""A filler is held against only the likeliest facts of its kit, so that a huge kit costs no quadratic time."""
LEAST_RIGHT = 0.1
"""The share of a pool that is taken to be right at least. The poorest TAC pool, that of 2010, was 88% wrong."""


@dataclass(frozen=True)
class Filter:
    """`kept` holds the verdict on each response of the pool, and `steps` those of the paper's steps, if it has them."""

    method: str
    threshold: float
    kept: Bools
    steps: dict[str, Bools]
    merged: Run


def filter_pool(pool: Pool, name: str, setup: Setup) -> Filter:
    """Validate a pool that is not empty with the named strategy, which is shown no verdict."""
    strategy = build_strategy(name, pool, setup)
    ranking = strategy.rank(Judgments(len(pool)))
    confidence = ranking.confidence.astype(float)
    if isinstance(strategy, Live):
        confidence = temper(confidence)
    if pool.layout.is_cold_start:
        confidence = _discount_by_parents(pool, confidence)
    leader = find_leaders(pool, confidence)
    facts = np.unique(leader)
    answers = expect_answers(pool, confidence, leader)

    threshold = choose_threshold(confidence, _weigh_lines(pool, confidence, leader), answers)
    cut = choose_threshold(confidence, [(facts, confidence[facts])], answers)
    lines = [RunLine(pool.responses[i], round(float(confidence[i]), 4)) for i in facts[confidence[facts] >= cut]]
    if pool.layout.is_cold_start:
        lines = [line for line in lines if line.confidence]  # 2016 refuses a confidence of 0.
        lines = list(compress(lines, mark_rooted([line.response for line in lines], [True] * len(lines))))
    lines.sort(key=lambda line: (line.response.pair, -(line.confidence or 0)))
    stages = [strategy.first_step, strategy.second_step] if isinstance(strategy, Paper) else []
    steps = {f"Step {number} at {THRESHOLD}": stage >= THRESHOLD for number, stage in enumerate(stages, 1)}
    return Filter(ranking.method, threshold, confidence >= threshold, steps, Run(MERGED, MERGED, lines))


def temper(confidence: Floats) -> Floats:
    """Flatten the odds, keeping their order, until they expect `LEAST_RIGHT` of the pool to be right.

    A model that expects less has most likely met runs unlike those it was trained on, and is too sure of itself.
    """
    odds = logit(confidence.clip(1e-12, 1 - 1e-12))
    if expit(odds).mean() >= LEAST_RIGHT:
        return confidence
    return np.asarray(expit(odds * brentq(lambda scale: expit(odds * scale).mean() - LEAST_RIGHT, 0, 1)))


def _discount_by_parents(pool: Pool, confidence: Floats) -> Floats:
    """A hop-1 answer earns nothing unless its parent is right too."""
    best: defaultdict[str, float] = defaultdict(float)
    for response, chance in zip(pool.responses, confidence.tolist(), strict=True):
        child = name_child(response)
        best[child] = max(best[child], chance)
    of_parent: Floats = np.array([best[r.query] if count_hops(r.query) else 1.0 for r in pool.responses])
    return confidence * of_parent


def find_leaders(pool: Pool, confidence: Floats) -> Ints:
    """Return for each response the likeliest one that states the same fact, or that fills its single-valued slot."""
    leader = np.arange(len(pool))
    leaders: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for index in np.argsort(-confidence, kind="stable").tolist():
        response, known = pool.responses[index], leaders[pool.kit[index]]
        slot = pool.slots[response.slot]
        country = identify_country(response.filler) if slot.filler_type in _COUNTRIES else ""
        name = "" if slot.single else f"\t{country}" if country else fold(response.filler)
        if name not in known and not country and slot.filler_type not in _TOLD_APART_BY_ANY_WORD:
            rivals = islice(known.items(), _MOST_COMPARISONS)
            name = next((n for n, i in rivals if compare_names(response.filler, pool.responses[i].filler)), name)
        leader[index] = known.setdefault(name, index)
    return leader


def expect_answers(pool: Pool, confidence: Floats, leader: Ints) -> float:
    """Return how many facts the key should hold, with those that no run gave.

    By the first-order jackknife, about as many facts were missed by every team as were found by just one.
    """
    sightings = np.unique(np.column_stack([leader[pool.lines.response], pool.team_of_run[pool.lines.run]]), axis=0)
    facts, teams = np.unique(sightings[:, 0], return_counts=True)
    return float(confidence[facts].sum() + confidence[facts[teams == 1]].sum())


def choose_threshold(confidence: Floats, runs: list[tuple[Ints, Floats]], answers: float) -> float:
    """Return the lowest confidence to keep for the best expected mean F1, with `answers` facts to find.

    Each run is its responses and the credit that each is expected to earn.
    """
    thresholds = np.unique(confidence[confidence > 0])[::-1]
    if not len(thresholds):
        return 1.0
    total = np.zeros(len(thresholds))
    for responses, credit in runs:
        order = np.argsort(-confidence[responses], kind="stable")
        kept = np.searchsorted(-confidence[responses][order], -thresholds, side="right")
        total += 2 * np.concatenate([[0], np.cumsum(credit[order])])[kept] / (kept + answers)
    return float(thresholds[total.argmax()])


def _weigh_lines(pool: Pool, confidence: Floats, leader: Ints) -> list[tuple[Ints, Floats]]:
    """A run is credited once for a fact, so only its likeliest line for each is expected to earn anything."""
    runs: list[tuple[Ints, Floats]] = []
    for run in range(len(pool.runs)):
        responses = pool.lines.response[pool.lines.run == run]
        responses = responses[np.argsort(-confidence[responses], kind="stable")]
        first = np.unique(leader[responses], return_index=True)[1]
        credit = np.zeros(len(responses))
        credit[first] = confidence[responses[first]]
        runs.append((responses, credit))
    return runs
