"""The CEA paper's classifiers (section 2.5): two similarities and four origins, ten negatives to a positive.

Its error analysis (section 3.3.1) asks for two more sources of candidates. They get no feature of their own: a
nationality adjective counts as an alias, and initials as an inclusion.
"""

import numpy as np

from linking.candidates import Candidate
from linking.cases import Case
from linking.features import RELATIONS, TEXT
from linking.methods.learners import Columns, fit_adaboost, fit_forest, fit_linear_svm
from linking.methods.rankers import IS_CANDIDATE, Ranker
from linking.names import make_key


def _describe(case: Case) -> Columns:
    forms = {case.context.key, make_key(case.name)}
    rows = [_find_sources(candidate, forms) for candidate in case.candidates]
    sources = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    similarities = {name: case.features[name] for name in (TEXT, RELATIONS)}
    return {**similarities, **sources, IS_CANDIDATE: np.max(list(sources.values()), axis=0)}


def _find_sources(candidate: Candidate, forms: set[str]) -> dict[str, bool]:
    """An entry's name is its whole title, so "Dremmel" is only an alias of "Dremmel (river)"."""
    origins, is_named = candidate.origins, make_key(candidate.profile.title) in forms
    return {
        "name": is_named,
        "alias": not origins.isdisjoint({"alias", "adjective", "variant"}) or ("name" in origins and not is_named),
        "inclusion": not origins.isdisjoint({"inclusion", "initials"}),
        "edit distance": "edit distance" in origins,
    }


RANDOM_FOREST, ADABOOST, LINEAR_SVM = (
    Ranker(_describe, learn, negatives=10, filters_types=True) for learn in (fit_forest, fit_adaboost, fit_linear_svm)
)
