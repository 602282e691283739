"""The CUNY paper's rankers (sections 2.1 and 3.2.1), alone and in collaboration.

The paper leaves their features to Chen and Ji (2011). Ours are the likeness of names and of texts, popularity, and the
candidate's origin. Its popularity is Lucene's relevance score; ours counts the links and relations to an entry.
"""

from dataclasses import replace

import numpy as np
from rapidfuzz.fuzz import ratio

from linking.arrays import Floats
from linking.candidates import ORIGINS
from linking.cases import Case
from linking.features import POPULARITY, TEXT
from linking.methods.baseline import TITLE, match_titles
from linking.methods.contract import Weights
from linking.methods.learners import Columns, Examples, fit_kernel_svm, fit_listnet, fit_maxent
from linking.methods.rankers import Committee, Ranker
from linking.names import make_key

_GRADE, _FULL_SPELLING, _SCORE = "grade of the name", "spelling after reformulation", "score"
_SAME_NAME = frozenset({"name", "alias", "adjective"})


def _grade_names(case: Case) -> Floats:
    """Return 3 for the reformulated name, 2 for the mention's own, 1 for a looser match, and 0 for a word in common.

    Once a surname is completed, an entry that has only the surname is a looser match.
    """
    fuller = make_key(case.name) if case.name != case.mention.name else None
    own = 1 if any(variant.kind == "surname" for variant in case.variants) else 2
    grades = [
        3 if fuller in profile.all_keys else own if origins & _SAME_NAME else bool(origins)
        for profile, origins, *_ in case.candidates
    ]
    return np.array(grades, float)


def _describe(case: Case) -> Columns:
    key = make_key(case.name)
    return {
        **{name: case.features[name] for name in (*ORIGINS, "spelling", "search score", TEXT, POPULARITY)},
        **match_titles(case),
        _GRADE: _grade_names(case),
        _FULL_SPELLING: np.array([ratio(key, make_key(each.profile.title)) / 100 for each in case.candidates]),
    }


def _rank_by(feature: str, middle: float) -> Ranker:
    """Our candidates are looser than the paper's, so the one feature decides only among the best grade of names.

    `middle` is a typical value of it. A title with no qualifier gets a start, as it does in Lucene's score.
    """

    def describe(case: Case) -> Columns:
        share = case.features[feature] / (case.features[feature] + middle)
        return {_SCORE: _grade_names(case) + (2 * share + match_titles(case)[TITLE]) / 3}

    return Ranker(describe, _average)


def _average(examples: Examples) -> Weights:
    """There is nothing to learn. With collaborators, the score's summaries count as much as the score."""
    return {"slopes": dict.fromkeys(examples.names, 1 / len(examples.names))}


BY_POPULARITY, TFIDF = _rank_by(POPULARITY, 3), _rank_by(TEXT, 0.1)
MAXENT, SVM, LISTWISE = (Ranker(_describe, learn) for learn in (fit_maxent, fit_kernel_svm, fit_listnet))

MICRO_POPULARITY, MICRO_TFIDF = (replace(ranker, shared=(_SCORE,)) for ranker in (BY_POPULARITY, TFIDF))
# The other features are the same for every mention of a name.
MICRO_MAXENT, MICRO_SVM, MICRO_LISTWISE = (
    replace(ranker, shared=(TEXT, "search score", _GRADE, _FULL_SPELLING)) for ranker in (MAXENT, SVM, LISTWISE)
)

_MEMBERS = ("popularity", "tfidf", "maxent", "svm", "listwise")
MACRO = Committee(dict(zip(_MEMBERS, (BY_POPULARITY, TFIDF, MAXENT, SVM, LISTWISE), strict=True)), by_vote=True)
MACRO_MEAN = replace(MACRO, by_vote=False)
MICRO_MACRO = Committee(
    dict(zip(_MEMBERS, (BY_POPULARITY, MICRO_TFIDF, MICRO_MAXENT, MICRO_SVM, MICRO_LISTWISE), strict=True)),
    by_vote=True,
)
