"""Imagines the equivalence class of each unjudged response, should it prove right.

Citations of one answer share a class. An answer not yet found right either joins the found class that it most
resembles, or is new; the verdicts so far tell how often each happens.
"""

from collections import defaultdict

import numpy as np
from scipy.special import expit

from validation.audit.kinship import Kinship, Likeness
from validation.audit.posterior import draw_coefficients
from validation.discovery import number_classes
from validation.pool import Bools, Ints, Judgments, Pool

_PRIOR_ODDS = np.array([1.0, -1.5, 0.0, -2.5])
"""The log-odds that an answer of each likeness joins the class."""


class Classing:
    """`found` counts the classes of the judged responses. Imagined ones are numbered after those."""

    def __init__(
        self,
        pool: Pool,
        kinship: Kinship,
        judgments: Judgments,
        sampled: Bools,
        *,
        draws: int,
        random: np.random.Generator,
    ) -> None:
        self._pool, self._kinship, self._judgments, self._random = pool, kinship, judgments, random
        self._classes = number_classes(pool, judgments)
        self.found = int(self._classes.max()) + 1
        self._witness = np.full(len(kinship.kit), -1)
        """For each answer, a response that was judged right."""
        self._by_kit: defaultdict[int, list[int]] = defaultdict(list)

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
            answer = self._pool.answer[index]
            if self._judgments.right[index] and self._witness[answer] < 0:
                if earlier := self._by_kit[self._pool.kit[index]]:
                    rows.append(
                        (self._kinship.compare(answer, earlier)[1], self._classes[index] in seen, sampled[index])
                    )
                earlier.append(answer)
                seen.add(self._classes[index])
                self._witness[answer] = index
        table = np.array(rows, dtype=np.int64).reshape(-1, 3)
        return table[:, 0], table[:, 1] > 0, table[:, 2] > 0

    def _match_answers(self) -> tuple[Ints, Ints]:
        """Return the answer whose class each answer might join, found or else leading its family, and their likeness."""
        nearest = self._kinship.leader.copy()
        likeness = np.full(len(nearest), Likeness.CONTAINED)
        for answer in np.flatnonzero(self._witness < 0).tolist():
            if found := self._by_kit[self._kinship.kit[answer]]:
                match = self._kinship.compare(answer, found)
                if match[1] is Likeness.CONTAINED or nearest[answer] == answer:
                    nearest[answer], likeness[answer] = match
        return nearest, likeness
