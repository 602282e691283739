"""Says in words why the live model ranks a response where it does."""

from functools import lru_cache

import numpy as np

from linking.arrays import Floats, Ints
from validation.features.votes import tabulate_teams
from validation.live.families import FAMILIES
from validation.live.learner import Fit
from validation.pool import Pool

_PHRASES = {
    "votes": ("{teams} it", "only {teams} it"),
    "runs": ("its runs look reliable", "its runs look unreliable"),
    "rivals": ("it leads the answers for its slot", "other answers for its slot do better"),
    "consistency": ("it fits the entity's other answers", "the filler fits better elsewhere"),
    "confidence": ("its runs are sure of it", "its runs are unsure of it"),
    "spelling": ("the filler looks right for the slot", "the filler looks wrong for the slot"),
    "slot": ("answers for this slot are often right", "answers for this slot are seldom right"),
    "citation": ("citations like its own are often right", "citations like its own are seldom right"),
    "position": ("the text ties it to the entity", "the text does not tie it to the entity"),
    "wording": ("the words around it suit the slot", "the words around it do not suit the slot"),
    "whole": ("its signs reinforce one another", "its signs do not add up"),
    "verdicts": ("related answers were judged right", "related answers were judged wrong"),
}
"""What each group of families is taken to say when it raises the odds, and when it lowers them."""

_NOTABLE = 0.4
_MOST_REASONS = 3
_SORTED_ROWS = 5000
"""Sorting takes several copies of its rows, which for a whole pool would set the peak of memory."""


def explain(pool: Pool, fit: Fit, novelty: Floats, rows: Ints) -> list[str]:
    """Give the groups of features that move each response furthest from the pool's average."""
    reasons = _choose_reasons(fit, rows)
    teams = tabulate_teams(pool, pool.answer).sum(axis=1)[pool.answer[rows]].astype(int)
    cases = zip(zip(*reasons.T.tolist(), strict=True), teams.tolist(), (novelty[rows] < 0.5).tolist(), strict=True)
    return [_put_into_words(*case) for case in cases]


def _choose_reasons(fit: Fit, rows: Ints) -> Ints:
    pushes = np.zeros((len(_PHRASES), len(rows)))
    by_group = dict(zip(_PHRASES, pushes, strict=True))
    for family, odds in fit.split_odds():
        if group := FAMILIES[family].group:
            by_group[group] += odds[rows] - odds.mean()
    reasons = []
    for part in np.array_split(pushes.T, len(rows) // _SORTED_ROWS + 1):
        strongest = np.argsort(-abs(part), axis=1, kind="stable")[:, :_MOST_REASONS]
        push = np.take_along_axis(part, strongest, axis=1)
        reasons.append((np.sign(push) * (abs(push) >= _NOTABLE) * (strongest + 1)).astype(int))
    return np.concatenate(reasons)


@lru_cache(maxsize=1 << 14)
def _put_into_words(reasons: tuple[int, ...], teams: int, is_repeat: bool) -> str:
    """A reason is a place in `_PHRASES`, from 1, negative if it lowers the odds."""
    phrases = list(_PHRASES.values())
    sides = {
        "For": [phrases[reason - 1][0] for reason in reasons if reason > 0],
        "Against": [phrases[-reason - 1][1] for reason in reasons if reason < 0],
    }
    sentences = [f"{side}: {'; '.join(said)}." for side, said in sides.items() if said] or ["Nothing stands out."]
    if is_repeat:
        sentences.append("It probably repeats a class already found.")
    return " ".join(sentences).format(teams="one team gives" if teams == 1 else f"{teams} teams give")
