"""Micro collaborative ranking (CUNY paper, section 2.1): other mentions of a name, in similar contexts, have a say."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from linking.arrays import Floats
from linking.base.profiles import compare_vectors
from linking.cases import Case
from linking.names import fold
from linking.records import Mention

SUMMARIES: dict[str, Callable[..., Floats]] = {"greatest": np.nanmax, "least": np.nanmin, "mean": np.nanmean}

_PANEL, _COLLABORATORS, _LEAST_SIMILARITY = 30, 8, 0.08


def choose_panels(mentions: Iterable[Mention]) -> dict[str, list[Mention]]:
    """Return who may collaborate, by folded name: a fixed sample of its mentions, so that work stays linear.

    Any part of the mentions that holds a name's panel gives that panel again, so chunks do not change the links.
    """
    by_name = defaultdict(list)
    for mention in sorted(set(mentions), key=lambda mention: (zlib.crc32(mention.id.encode()), mention.id)):
        by_name[fold(mention.name)].append(mention)
    return {name: namesakes[:_PANEL] for name, namesakes in by_name.items()}


def describe_together(
    cases: Sequence[Case],
    others: Sequence[Case],
    describe: Callable[[Case], Mapping[str, Floats]],
    shared: Sequence[str],
) -> list[Mapping[str, Floats]]:
    """Add to each case's columns the `SUMMARIES` of the `shared` ones, over itself and its collaborators."""
    everyone = {case.mention: case for case in [*others, *cases]}
    columns = {mention: describe(case) for mention, case in everyone.items() if case.candidates}
    panels = choose_panels(everyone)
    described: list[Mapping[str, Floats]] = []
    for case in cases:
        if not case.candidates:
            described.append({})
            continue
        panel = [everyone[mention] for mention in panels[fold(case.mention.name)] if mention in columns]
        group = [case, *_find_collaborators(case, panel)]
        # Where a collaborator lacks the candidate, it reads the NaN after its last value, and so abstains.
        values = np.array(
            [
                np.array([[*columns[member.mention][name], np.nan] for name in shared])[:, _align(case, member)]
                for member in group
            ]
        )
        added = {
            f"{label} {name}": row
            for label, summarise in SUMMARIES.items()
            for name, row in zip(shared, summarise(values, axis=0), strict=True)
        }
        described.append({**columns[case.mention], **added})
    return described


def _find_collaborators(case: Case, panel: Sequence[Case]) -> list[Case]:
    others = [other for other in panel if other.mention != case.mention]
    likeness = [compare_vectors(case.context.document, other.context.document) for other in others]
    nearest = sorted(range(len(others)), key=lambda at: -likeness[at])[:_COLLABORATORS]
    return [others[at] for at in nearest if likeness[at] >= _LEAST_SIMILARITY]


def _align(case: Case, other: Case) -> list[int]:
    places = {candidate.profile.id: at for at, candidate in enumerate(other.candidates)}
    return [places.get(candidate.profile.id, -1) for candidate in case.candidates]
