"""Imagines the equivalence class of each unjudged response, should it prove right.

Citations of one answer share a class. An answer not yet found right either joins the found class that it most
resembles, or is new; the verdicts so far tell how often each happens.
"""

import numpy as np
from scipy.special import expit

from linking.arrays import Bools, Ints
from validation.audit.posterior import draw_coefficients
from validation.audit.relatives import Likeness, Relatives
from validation.discovery import number_classes
from validation.pool import Judgments, Pool

_PRIOR_ODDS = np.array([2.5, 1.0, -1.5, 0.0, -2.5])
"""The log-odds that an answer of each likeness joins the class."""


class Classing:
    """`found` counts the classes of the judged responses. Imagined ones are numbered after those."""

    def __init__(
        self,
        pool: Pool,
        relatives: Relatives,
        judgments: Judgments,
        sampled: Bools,
        *,
        draws: int,
        random: np.random.Generator,
    ) -> None:
        self._pool, self._relatives, self._judgments, self._random = pool, relatives, judgments, random
        self._classes = number_classes(pool, judgments)
        self.found = int(self._classes.max()) + 1
        self._witness = np.full(len(relatives.kit), -1)
        """For each answer, a response that was judged right."""
        self._found: set[int] = set()
        self._first_found: dict[int, int] = {}

        likeness, joined, was_sampled = self._review_verdicts(sampled)
        # The queue seeks out new classes, so the sample may have rates of its own.
        kinds = np.eye(len(Likeness))
        features = np.hstack([1.5 * kinds[likeness], 0.7 * kinds[likeness] * was_sampled[:, None]])
        coefficients = draw_coefficients(
            features, joined, offset=_PRIOR_ODDS[likeness], weight=np.ones(len(joined)), draws=draws, random=random
        )
        self._joining = expit(_PRIOR_ODDS[:, None] + np.hstack([1.5 * kinds, 0.7 * kinds]) @ coefficients)
        known = judgments.known[self._witness[self._witness >= 0]]
        self._known_share = random.beta(known.sum() + 0.1, (~known).sum() + 1, draws)
        self._nearest, self._likeness = self._match_answers()

    def imagine(self, right: Ints, draw: int) -> tuple[Ints, Bools]:
        """Return the class of each of the responses `right`, and whether it is in the knowledge base already."""
        answer, count = self._pool.answer[right], len(self._witness)
        joins = self._random.random(count) < self._joining[self._likeness, draw]
        for _ in range(2):  # An answer may join its family's leader, and the leader a found class.
            answer = np.where(joins[answer] & (self._witness[answer] < 0), self._nearest[answer], answer)
        witness = np.where(self._judgments.right[right], right, self._witness[answer])
        is_new = witness < 0
        classes = self._classes[witness]
        new, numbers = np.unique(answer[is_new], return_inverse=True)
        classes[is_new] = self.found + numbers
        known = self._judgments.known[witness]
        known[is_new] = (self._random.random(len(new)) < self._known_share[draw])[numbers]
        return classes, known

    def _review_verdicts(self, sampled: Bools) -> tuple[Ints, Bools, Bools]:
        """For each answer found right after others in its kit: its likeness, whether it joined one, and if sampled."""
        rows, seen = [], set()
        for index in self._judgments.sequence:
            answer = int(self._pool.answer[index])
            if self._judgments.right[index] and answer not in self._found:
                if match := self._match_found(answer):
                    rows.append((match[1], self._classes[index] in seen, sampled[index]))
                self._found.add(answer)
                self._first_found.setdefault(self._pool.kit[index], answer)
                self._witness[answer] = index
                seen.add(self._classes[index])
        table = np.array(rows, dtype=np.int64).reshape(-1, 3)
        return table[:, 0], table[:, 1] > 0, table[:, 2] > 0

    def _match_answers(self) -> tuple[Ints, Ints]:
        """Return the answer that each answer might join, a found one or its family's leader, and their likeness."""
        nearest, likeness = self._relatives.leader.copy(), self._relatives.likeness_to_leader.copy()
        for answer in np.flatnonzero(self._witness < 0).tolist():
            match = self._match_found(answer)
            if match and (match[1] <= Likeness.CONTAINED or nearest[answer] == answer):
                nearest[answer], likeness[answer] = match
        return nearest, likeness

    def _match_found(self, answer: int) -> tuple[int, Likeness] | None:
        first = self._first_found.get(self._relatives.kit[answer])
        return None if first is None else self._relatives.compare(answer, self._found, otherwise=first)
