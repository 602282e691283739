"""The baseline: the entry whose title is the mention, letter for letter, or else NIL."""

import numpy as np

from linking.cases import Case
from linking.methods.learners import Columns
from linking.methods.rankers import Ranker

TITLE = "exact title"


def match_titles(case: Case) -> Columns:
    return {TITLE: np.array([candidate.profile.title == case.mention.name for candidate in case.candidates], float)}


EXACT_TITLE = Ranker(match_titles, lambda examples: {"slopes": {TITLE: 1.0}}, threshold=0.5)
