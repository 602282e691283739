"""Learns from the sample how likely each unjudged response really is to be right.

The validator has seen a biased sample, so its confidence is only a starting point. It is taken from before the audit,
when it had seen none of the verdicts that test it. The weight that a response was drawn with is a covariate too, which
keeps the totals true to the design when the rest of the model is wrong.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from linking.arrays import Bools, Floats, Ints
from validation.audit.posterior import draw_coefficients
from validation.audit.sampling import Frame, rate_best_runs
from validation.pool import Judgments, Pool, number_groups

_SURE = 1e-4
_STRATA = 6
_LEAST_KEPT = 0.1


class Chances(NamedTuple):
    """A row for each plausible model, and a column for each of the unjudged `responses`.

    `alone` is the chance of being right. The others are that chance should another response prove right, of its
    family or of its very answer.
    """

    responses: Ints
    alone: Floats
    with_family: Floats
    with_answer: Floats


def draw_chances(
    pool: Pool,
    family: Ints,
    judgments: Judgments,
    frame: Frame,
    reached: int,
    *,
    draws: int,
    random: np.random.Generator,
) -> Chances:
    """`family` numbers each response's family. The first `reached` of the frame are the sample."""
    odds = logit(np.clip(frame.confidence, _SURE, 1 - _SURE))
    judged, right = judgments.judged[frame.responses], judgments.right[frame.responses]
    sampled = judged & (np.arange(len(frame)) < reached)
    weight = _discount_for_queue(odds, right, sampled, judged & ~sampled, frame.compute_inclusion(reached))

    # In standard units, so that a timid model is corrected as readily as a rash one.
    lean = (odds - odds.mean()) / max(float(odds.std()), _SURE)
    common = _describe(pool, judgments, frame, lean)
    relatives = _describe_relatives(pool, family, judgments, frame, lean)
    in_family, in_answer = (
        _count_others(group, judgments.right)[frame.responses] > 0 for group in (family, pool.answer)
    )

    def describe(in_family: Bools, in_answer: Bools) -> Floats:
        return np.column_stack([1.5 * in_answer, *(relatives * in_family), *(relatives * ~in_family)])

    actual, always = describe(in_family, in_answer), np.ones(len(frame), dtype=bool)
    features = np.hstack([actual[sampled], common[sampled].toarray()])
    coefficients = draw_coefficients(
        features, right[sampled], offset=odds[sampled], weight=weight, draws=draws, random=random
    )
    for_relatives, for_common = np.split(coefficients, [actual.shape[1]])
    base = odds[~judged] + (common[~judged] @ for_common).T
    cases = actual, describe(always, in_answer), describe(always, always)
    chances = (expit(base + for_relatives.T @ case[~judged].T, dtype=np.float32) for case in cases)
    return Chances(frame.responses[~judged], *chances)


def _discount_for_queue(odds: Floats, right: Bools, sampled: Bools, taken: Bools, inclusion: Floats) -> Floats:
    """Weigh each sampled verdict by the chance that the queue would have left it unjudged.

    The sample stands for the whole frame, but the queue has since `taken` the best of it. Each response that it took
    implies inclusion / (1 - inclusion) like it in the sample, which say nothing of what is left.
    """
    edges = np.quantile(odds[sampled], np.arange(1, _STRATA) / _STRATA)
    cell = 2 * np.searchsorted(edges, odds) + right
    implied = np.bincount(cell[taken], inclusion[taken] / np.maximum(1 - inclusion[taken], 0.05), 2 * _STRATA)
    seen = np.bincount(cell[sampled], minlength=2 * _STRATA)
    return np.maximum(1 - implied[cell[sampled]] / seen[cell[sampled]], _LEAST_KEPT)


def _describe(pool: Pool, judgments: Judgments, frame: Frame, lean: Floats) -> sparse.csr_array:
    """Return the frame's features, each scaled by how far it may plausibly move the log-odds."""
    rows = frame.responses
    runs = _mark(pool.lines.response, pool.lines.run)[rows]
    teams = _mark(pool.lines.response, pool.team_of_run[pool.lines.run])[rows]
    slots = _mark(np.arange(len(pool)), pool.slot)[rows]
    document = number_groups(zip(pool.query.tolist(), (response.docid for response in pool.responses), strict=True))
    since = judgments.judged & np.isin(np.arange(len(pool)), rows)
    best_run = logit(rate_best_runs(pool, judgments.right & ~since)[rows])
    columns = [
        1.0 * np.ones(len(rows)),
        1.0 * lean,
        *(0.4 * np.maximum(lean - knot, 0) for knot in np.quantile(lean, [0.25, 0.5, 0.75, 0.9])),
        0.5 * np.log(frame.weight),
        0.7 * (best_run - best_run.mean()),
        0.5 * np.log(teams.sum(axis=1)),
        *(
            0.5 * np.log1p(_count_others(group, since & outcome)[rows])
            for group in (pool.kit, document)
            for outcome in (judgments.right, ~judgments.right)
        ),
    ]
    blocks = [sparse.csr_array(np.column_stack(columns)), 0.7 * _share(teams), 0.4 * _share(runs), 0.5 * slots]
    return sparse.hstack(blocks, format="csr")


def _describe_relatives(pool: Pool, family: Ints, judgments: Judgments, frame: Frame, lean: Floats) -> Floats:
    """Return a row for each feature whose effect depends on whether the family has a right response already."""
    rows, waiting = frame.responses, ~judgments.judged[frame.responses]
    others_lean = np.bincount(family[rows], lean * waiting)[family[rows]] - lean * waiting
    wrong = judgments.judged & ~judgments.right
    return np.array(
        [
            3.0 * np.ones(len(rows)),
            0.6 * lean,
            0.8 * others_lean / np.sqrt(np.maximum(1, _count_others(family, ~judgments.judged)[rows])),
            1.2 * np.log1p(_count_others(family, wrong)[rows]),
            1.2 * np.log1p(_count_others(pool.answer, wrong)[rows]),
        ]
    )


def _mark(rows: Ints, columns: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns))).sign()


def _share(marks: sparse.csr_array) -> sparse.csr_array:
    """Give every row unit length, so that a response of many runs is no more in doubt than a response of one."""
    return sparse.diags_array(1 / np.sqrt(marks.sum(axis=1))) @ marks


def _count_others(group: Ints, marked: Bools) -> Ints:
    return np.bincount(group[marked], minlength=group.max() + 1)[group] - marked
