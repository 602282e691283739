"""How well a candidate agrees with what the document's other mentions probably refer to."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from linking.arrays import Floats
from linking.base.profiles import Profile, compare_vectors
from linking.cases import Case
from linking.features import TEXT

_NEIGHBOURS = 20
"""How many mentions on each side are heard, so that a long document costs no quadratic time."""

_PLAUSIBLE = 0.02
_NEAR = 200

FEATURES = (
    "other mentions",
    "others that link",
    "others' text similarity",
    "others with an exact title",
    "nearby others with an exact title",
    "agrees with others' entries",
    "related to others' entries",
    "shares a qualifier with others",
    "shares a qualifier with nearby others",
    "of the kind of others",
    "of the kind of nearby others",
    "chosen under another name",
    "chosen under this name elsewhere",
)


def describe_agreement(cases: Sequence[Case], chances: Sequence[Floats]) -> list[Floats]:
    """Return a row of `FEATURES` for each candidate of each case, given the first chances of the candidates."""
    by_document = defaultdict(list)
    for index, case in enumerate(cases):
        by_document[case.mention.docid].append(index)
    tables: dict[int, Floats] = {}
    for indices in by_document.values():
        indices.sort(key=lambda index: (cases[index].context.span or (0, 0), cases[index].mention.id))
        views = [_View(cases[index], chances[index]) for index in indices]
        for at, index in enumerate(indices):
            neighbours = views[max(at - _NEIGHBOURS, 0) : at] + views[at + 1 : at + 1 + _NEIGHBOURS]
            tables[index] = _compare(cases[index], chances[index], views[at], neighbours)
    return [tables[index] for index in range(len(cases))]


def describe_solitude(case: Case, chances: Floats) -> Floats:
    """Return the rows that a case would have as its document's only mention."""
    return _compare(case, chances, _View(case, chances), [])


class _View:
    """What a mention probably refers to, as its neighbours see it."""

    def __init__(self, case: Case, chances: Floats) -> None:
        self.key, self.start = case.context.key, (case.context.span or (0, 0))[0]
        self.likely = [(case.candidates[at].profile, float(chances[at])) for at in np.flatnonzero(chances > 0.1)]
        self.ids = {candidate.profile.id: float(p) for candidate, p in zip(case.candidates, chances, strict=True)}
        self.linked = float(chances.sum())
        self.similarity = float(chances @ case.features[TEXT]) if case.candidates else 0.0
        self.exact = float(chances @ case.features["exact title"]) if case.candidates else 0.0
        self.qualifiers = [(_find_qualifier(case, profile), chance) for profile, chance in self.likely]


def _find_qualifier(case: Case, profile: Profile) -> frozenset[str]:
    """Return the words of a title beyond the mention: "cricket club", where "Kent" means a cricket club."""
    return frozenset(profile.title_terms) - case.context.terms


def _compare(case: Case, chances: Floats, own: _View, neighbours: list[_View]) -> Floats:
    twins = [view for view in neighbours if view.key == own.key]
    others = list({view.key: view for view in neighbours if view.key != own.key}.values())
    nearby = [view for view in neighbours if view.key != own.key and abs(view.start - own.start) < _NEAR]
    linked, near_linked = sum(view.linked for view in others) + 1, sum(view.linked for view in nearby) + 0.5
    table = np.zeros((len(case.candidates), len(FEATURES)), dtype=np.float32)
    table[:, :5] = (
        len(others),
        linked / (len(others) + 2),
        sum(view.similarity for view in others) / linked,
        sum(view.exact for view in others) / linked,
        sum(view.exact for view in nearby) / near_linked,
    )
    for at in np.flatnonzero(chances > _PLAUSIBLE / 4):
        profile = case.candidates[at].profile
        qualifier = _find_qualifier(case, profile)
        entries = [(other, chance) for view in others for other, chance in view.likely if other.id != profile.id]
        table[at, 5:] = (
            sum(chance * _overlap(profile, other) for other, chance in entries) / linked,
            sum(chance for other, chance in entries if other.id in profile.related or profile.id in other.related),
            _share_qualifier(qualifier, others) / linked,
            _share_qualifier(qualifier, nearby) / near_linked,
            sum(chance for other, chance in entries if other.kind == profile.kind) / linked,
            sum(chance for view in nearby for other, chance in view.likely if other.kind == profile.kind) / near_linked,
            max((view.ids.get(profile.id, 0) for view in others), default=0),
            sum(view.ids.get(profile.id, 0) for view in twins) / len(twins) if twins else -1,
        )
    return table


def _overlap(first: Profile, second: Profile) -> float:
    return compare_vectors(first.vector, second.vector)


def _share_qualifier(qualifier: frozenset[str], views: list[_View]) -> float:
    pairs = (pair for view in views for pair in view.qualifiers) if qualifier else ()
    return sum(chance * len(qualifier & other) / len(qualifier | other) for other, chance in pairs)
