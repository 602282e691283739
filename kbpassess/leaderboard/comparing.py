"""The paired test between two runs of a board, and what it means in plain words."""

import numpy as np

from kbpassess.evaluations.models import Evaluation
from kbpassess.leaderboard.models import SEED, Board
from kbpassess.leaderboard.tables import Row, find_entry, list_runs, spread
from validation.comparison.bootstrap import compare_runs

_FINDINGS = (
    (0.05, "{ahead} is ahead of {behind} by more than the choice of {units} explains."),
    (0.10, "{ahead} is probably ahead of {behind}, but the evidence is weak."),
    (1.00, "These {units} cannot tell {ahead} and {behind} apart. That does not show that they are equally good."),
)
_UNJUDGED = " This counts unjudged responses as wrong, so it can change as they are judged."


def compare_entries(evaluation: Evaluation, board: Board, first: str, second: str) -> Row:
    """`difference` is the first run's F1 or accuracy less the second's."""
    counts = (np.array(find_entry(board, name).counts, dtype=np.int64).reshape(-1, 3) for name in (first, second))
    difference, p_value, differing = compare_runs(*counts, seed=SEED)
    ahead, behind = (first, second) if difference.value >= 0 else (second, first)
    finding = next(words for highest, words in _FINDINGS if p_value <= highest)
    finding = finding.format(ahead=ahead, behind=behind, units="documents" if evaluation.is_linking else "queries")
    rows = {row["run"]: row for row in list_runs(board, {})}
    runs = [rows[first], rows[second]]
    estimate = board.facts.get("estimate")
    return {
        "finding": finding + (_UNJUDGED if estimate else ""),
        **spread([difference], names=["difference"]),
        "p_value": p_value,
        "differing": differing,
        "estimate": estimate,
        "estimated_difference": runs[0]["estimated_f1"] - runs[1]["estimated_f1"] if estimate else None,
        "runs": runs,
    }
