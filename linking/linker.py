"""Links mentions by any method, and trains the methods. Commands and workers both come through here."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

import numpy as np

from linking.arrays import Floats
from linking.base.index import KnowledgeBase
from linking.cases import Case, study
from linking.entity_types import choose_types, train_types
from linking.evidence import list_evidence
from linking.methods.catalogue import DEFAULT, METHODS
from linking.methods.contract import Method, Weights
from linking.records import NIL, Choice, Link, LinkRun, Mention, Proposal, is_nil

CHOICES = 5

_VOTE, _ALL_VOTES = 1.0, 4.0
"""What a run's vote adds to the log-odds until its accuracy is known, and what all together may: runs err alike."""


def link_mentions(
    base: KnowledgeBase,
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    *,
    method: str = DEFAULT,
    weights: Weights | None = None,
    runs: Sequence[LinkRun] = (),
    others: Sequence[Mention] = (),
) -> dict[str, Proposal]:
    """Give all of a document's mentions together. `others` are mentions elsewhere, for the collaborative methods."""
    cases = list(study(base, mentions, documents, runs=runs))
    collaborators = list(study(base, others, documents, runs=runs)) if METHODS[method].is_collaborative else []
    return link_cases(cases, method=method, weights=weights, runs=runs, others=collaborators)


def link_cases(
    cases: Sequence[Case],
    *,
    method: str = DEFAULT,
    weights: Weights | None = None,
    runs: Sequence[LinkRun] = (),
    others: Sequence[Case] = (),
) -> dict[str, Proposal]:
    weights = weights or load_shipped_weights(method)
    scored = _find_method(method).score(cases, weights["links"], others)
    chances = [_add_votes(case, own, runs, weights.get("runs", {})) for case, own in zip(cases, scored, strict=True)]
    types = choose_types(cases, chances, weights["types"])
    return {case.mention.id: _propose(case, own, label) for case, own, label in zip(cases, chances, types, strict=True)}


def train_linker(
    base: KnowledgeBase,
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    gold: Mapping[str, Link],
    *,
    method: str = DEFAULT,
    runs: Sequence[LinkRun] = (),
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> Weights:
    """Go on from the shipped model. `gold` may cover only some mentions; their documents' others serve as context."""
    taught = {mention.docid for mention in mentions if mention.id in gold}
    wanted = [mention for mention in mentions if mention.docid in taught]
    cases: list[Case] = []
    for case in study(base, wanted, documents):
        progress(0.6 * len(cases) / len(wanted), "Finding candidates")
        cases.append(case)
    progress(0.6, "Training the linker")
    weights = train_on_cases(cases, gold, method=method, start=load_shipped_weights(method))
    return {**weights, "runs": {run.name: _weigh_run(run, gold) for run in runs}}


def train_on_cases(cases: Sequence[Case], gold: Mapping[str, Link], *, method: str, start: Weights | None) -> Weights:
    """With no `start`, nothing of the shipped model enters."""
    answers = {mention: NIL if is_nil(link.link) else link.link for mention, link in gold.items()}
    return {
        "links": _find_method(method).train(cases, answers, start and start["links"]),
        "types": train_types(cases, gold, start and start["types"]),
    }


@cache
def load_shipped_weights(method: str) -> Weights:
    models = files("linking").joinpath("data/models")
    return {
        "links": json.loads(models.joinpath(f"{method}.json").read_bytes()),
        "types": json.loads(models.joinpath("types.json").read_bytes()),
    }


def _find_method(name: str) -> Method:
    method: Method = resolve_name(METHODS[name].method)
    return method


def _weigh_run(run: LinkRun, gold: Mapping[str, Link]) -> float:
    """Return the log-odds of the run being right, as if twenty links had already shown an ordinary run."""
    pairs = [(link.link, gold[mention].link) for mention, link in run.links.items() if mention in gold]
    right = sum(given == true or (is_nil(given) and is_nil(true)) for given, true in pairs)
    ordinary = 1 / (1 + math.exp(-_VOTE))
    return round(max(0.0, math.log((right + 20 * ordinary) / (len(pairs) - right + 20 * (1 - ordinary)))), 3)


def _add_votes(case: Case, chances: Floats, runs: Sequence[LinkRun], strengths: Mapping[str, float]) -> Floats:
    votes = np.zeros(len(chances))
    for run in runs:
        link = run.links.get(case.mention.id)
        # A link to an entry that the base lacks is no vote for NIL.
        if link and (is_nil(link.link) or case.find(link.link) < len(case.candidates)):
            votes[case.find(link.link)] += strengths.get(run.name, _VOTE)
    if not votes.any():
        return chances
    odds = np.maximum(chances, 0.05 * (votes > 0)) * np.exp(votes * min(1.0, _ALL_VOTES / votes.sum()))
    return np.asarray(odds / odds.sum())


def _propose(case: Case, chances: Floats, entity_type: str) -> Proposal:
    best = int(chances.argmax())
    choices = tuple(
        Choice(case.candidates[at].profile.id, round(float(chances[at]), 4), list_evidence(case, at))
        for at in np.argsort(-chances[:-1], kind="stable")[:CHOICES].tolist()
    )
    link = case.candidates[best].profile.id if best < len(case.candidates) else NIL
    return Proposal(link, entity_type, round(float(chances[best]), 4), case.name, case.variants, choices)
