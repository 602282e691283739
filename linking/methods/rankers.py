"""The two shapes that the papers' methods take: a ranker with a NIL threshold, and a committee of rankers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linking.arrays import Floats, Ints
from linking.cases import Case
from linking.methods import selection
from linking.methods.collaborators import describe_together
from linking.methods.contract import Weights
from linking.methods.learners import Columns, Examples, Learner, apply_model

IS_CANDIDATE = "is a candidate"
"""A column that a ranker may give, with 0 for the candidates that its paper would not have found. It is no feature."""

_FEWEST_LINKS, _FEWEST_NILS = 50, 10
_NEVER = -1000.0


@dataclass(frozen=True)
class Ranker:
    """`shared` names the columns that collaborators add to, and `negatives` limits the wrong examples to a right one.

    Neither paper says how good the best candidate must be. Unless `threshold` is given, we learn it for accuracy.
    """

    describe: Callable[[Case], Columns]
    learn: Learner
    shared: tuple[str, ...] = ()
    negatives: int | None = None
    filters_types: bool = False
    threshold: float | None = None

    def train(self, cases: Sequence[Case], answers: Mapping[str, str], start: Weights | None) -> Weights:
        taught = [case for case in cases if case.candidates and case.mention.id in answers]
        truth, columns = selection.locate_answers(taught, answers), self._describe_all(taught, cases)
        examples = self._list_examples(columns, truth) if taught else None
        if examples is None or examples.labels.all() or not examples.labels.any():
            if start is None:
                raise ValueError("Training needs both right and wrong candidates.")
            return start
        if start is not None and (examples.labels.sum() < _FEWEST_LINKS or (truth == 0).sum() < _FEWEST_NILS):
            return start
        model = self.learn(examples)
        scores = _apply(model, columns)
        threshold = selection.learn_threshold(scores, truth) if self.threshold is None else self.threshold
        weights = {"model": model, "threshold": threshold, **selection.calibrate(scores, truth, threshold)}
        if self.filters_types:
            weights[selection.REJECTED] = selection.learn_rejected_kinds(taught, scores, truth, threshold)
        return weights

    def score(self, cases: Sequence[Case], weights: Weights, others: Sequence[Case]) -> list[Floats]:
        scores, threshold = _apply(weights["model"], self._describe_all(cases, others)), weights["threshold"]
        if self.filters_types:
            pairs = zip(cases, scores, strict=True)
            scores = [selection.filter_kinds(*pair, threshold, weights[selection.REJECTED]) for pair in pairs]
        return [selection.weigh_scores(each, weights) for each in scores]

    def _describe_all(self, cases: Sequence[Case], others: Sequence[Case]) -> list[Columns]:
        if self.shared:
            return describe_together(cases, others, self.describe, self.shared)
        return [self.describe(case) if case.candidates else {} for case in cases]

    def _list_examples(self, columns: Sequence[Columns], truth: Ints) -> Examples:
        joined, sizes = _join(columns), _count_rows(columns)
        labels = np.concatenate([np.arange(1, size + 1) == at for size, at in zip(sizes, truth, strict=True)])
        is_used = joined.pop(IS_CANDIDATE, np.ones(len(labels))) > 0
        if self.negatives:
            wrong = np.random.default_rng(0).permutation(np.flatnonzero(is_used & ~labels))
            is_used[wrong[self.negatives * (is_used & labels).sum() :]] = False
        table, lists = np.column_stack(list(joined.values())), np.repeat(np.arange(len(sizes)), sizes)
        return Examples(list(joined), table[is_used], labels[is_used], lists[is_used])


@dataclass(frozen=True)
class Committee:
    """Macro collaborative ranking (CUNY paper, section 2.1). NIL is voted for like a candidate."""

    members: Mapping[str, Ranker]
    by_vote: bool

    def train(self, cases: Sequence[Case], answers: Mapping[str, str], start: Weights | None) -> Weights:
        return {name: member.train(cases, answers, start and start[name]) for name, member in self.members.items()}

    def score(self, cases: Sequence[Case], weights: Weights, others: Sequence[Case]) -> list[Floats]:
        opinions = [member.score(cases, weights[name], others) for name, member in self.members.items()]
        return [self._combine(np.array(chances)) for chances in zip(*opinions, strict=True)]

    def _combine(self, chances: Floats) -> Floats:
        """The members' scores have no common scale, so their chances are averaged. That mean also breaks tied votes.

        Members err alike, so a share of the votes would be too sure. The vote's winner takes the greatest mean instead.
        """
        mean: Floats = chances.mean(axis=0)
        if self.by_vote:
            winner, likeliest = (
                (np.bincount(chances.argmax(axis=1), minlength=len(mean)) + mean).argmax(),
                mean.argmax(),
            )
            mean[[winner, likeliest]] = mean[[likeliest, winner]]
        return mean


def _apply(model: Weights, columns: Sequence[Columns]) -> list[Floats]:
    joined = _join(columns)
    scores = np.where(joined.get(IS_CANDIDATE, 1), apply_model(model, joined), _NEVER) if joined else np.zeros(0)
    return np.split(scores, np.cumsum(_count_rows(columns), dtype=int))[:-1]


def _join(columns: Sequence[Columns]) -> dict[str, Floats]:
    filled = [each for each in columns if each]
    return {name: np.concatenate([each[name] for each in filled], dtype=float) for name in (filled or [{}])[0]}


def _count_rows(columns: Sequence[Columns]) -> list[int]:
    return [len(next(iter(each.values()), ())) for each in columns]
