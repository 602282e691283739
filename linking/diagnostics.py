"""The papers' diagnostic tables: CUNY's Table 3, and CEA's Tables 1, 6 and 9."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from linking.base.index import KnowledgeBase
from linking.cases import Case
from linking.features import RELATIONS, TEXT
from linking.linker import load_shipped_weights
from linking.methods.contract import Weights
from linking.methods.selection import REJECTED
from linking.names import make_key
from linking.records import NIL, Link, Proposal, is_nil

_REFORMULATIONS = {"surname": "+ surnames completed", "acronym": "+ acronyms spelled out", "city": "+ cities' states"}
_ABSENT, _UNFOUND, _OUTRANKED, _FILTERED, _NIL_CHOSEN, _RIVAL_CHOSEN, _KEPT = _STEPS = (
    "Not in the knowledge base",
    "Not among the candidates",
    "Not among the five best",
    "Removed by the type filter",
    "NIL was chosen",
    "Another entry was chosen",
    "Linked rightly",
)


class Table(NamedTuple):
    """JSON data. A row has a label, then counts as integers and ratios as floats, or None where there is no divisor."""

    title: str
    note: str
    columns: list[str]
    rows: list[list[str | int | float | None]]


class Finding(NamedTuple):
    """What the tables need of a case, which is too large to keep. `fate` is empty where the answer is NIL."""

    answer: str
    names: list[str]
    candidates: int
    fate: str
    similarities: tuple[bool, bool] | None


def diagnose(
    base: KnowledgeBase,
    cases: Iterable[Case],
    proposals: Mapping[str, Proposal],
    gold: Mapping[str, Link],
    method: str,
    weights: Weights | None = None,
) -> list[Table]:
    """Count the cases that have both a gold link and a proposal by `method`. They are read once, so may be streamed."""
    rejected = (weights or load_shipped_weights(method))["links"].get(REJECTED, [])
    findings = [
        _examine(base, case, proposals[case.mention.id], gold[case.mention.id].link, rejected)
        for case in cases
        if case.mention.id in gold and case.mention.id in proposals
    ]
    return [table(findings) for table in (_count_ambiguity, _count_candidates, _count_losses, _count_similarities)]


def _examine(base: KnowledgeBase, case: Case, proposal: Proposal, answer: str, rejected: list[str]) -> Finding:
    names = [case.mention.name]
    for kind in _REFORMULATIONS:
        fuller = next((variant.name for variant in case.variants if variant.kind == kind), names[-1])
        names.append(fuller if names[-1] == names[0] else names[-1])
    at, size = case.find(answer), len(case.candidates)
    similarities = (bool(case.features[TEXT][at]), bool(case.features[RELATIONS][at])) if at < size else None
    fate = "" if is_nil(answer) else _trace(base, case, proposal, answer, rejected)
    return Finding(answer, [make_key(name) for name in names], size, fate, similarities)


def _trace(base: KnowledgeBase, case: Case, proposal: Proposal, answer: str, rejected: list[str]) -> str:
    at = case.find(answer)
    if proposal.link == answer:
        return _KEPT
    if at == len(case.candidates):
        return _UNFOUND if base.find_profile(answer) else _ABSENT
    if all(choice.entry != answer for choice in proposal.choices):
        return _OUTRANKED
    if case.candidates[at].profile.kind in rejected:
        return _FILTERED
    return _NIL_CHOSEN if is_nil(proposal.link) else _RIVAL_CHOSEN


def _count_ambiguity(findings: Sequence[Finding]) -> Table:
    rows: list[list[str | int | float | None]] = []
    for step, label in enumerate(["As written", *_REFORMULATIONS.values()]):
        entities = defaultdict(set)
        for finding in findings:
            entities[finding.names[step]].add(finding.answer)
        ambiguous = sum(len(each) > 1 for each in entities.values())
        rows.append([label, len(entities), ambiguous, _divide(ambiguous, len(entities))])
    note = "A name is ambiguous if its mentions refer to two or more entities."
    if any(finding.answer == NIL for finding in findings):
        note += " NILs that have no cluster count as one entity."
    return Table("Ambiguity of names", note, ["Reformulation", "Names", "Ambiguous", "Ambiguity"], rows)


def _count_candidates(findings: Sequence[Finding]) -> Table:
    linkable = [finding for finding in findings if finding.fate]
    sizes = [finding.candidates for finding in findings]
    return Table(
        "Candidates",
        "Recall is the share of queries with an entry that have it among their candidates.",
        ["Figure", "Value"],
        [
            ["Queries", len(findings)],
            ["NIL queries", len(findings) - len(linkable)],
            ["Candidates", sum(sizes)],
            ["Queries with no candidate", sizes.count(0)],
            ["Candidates a query, where it has any", _divide(sum(sizes), len(sizes) - sizes.count(0))],
            ["Candidate recall", _divide(sum(f.similarities is not None for f in linkable), len(linkable))],
        ],
    )


def _count_losses(findings: Sequence[Finding]) -> Table:
    fates = Counter(finding.fate for finding in findings if finding.fate)
    return Table(
        "Where right entries were lost",
        "Each query that has an entry counts at the first step that lost it. Only the CEA classifiers filter by type.",
        ["Step", "Queries", "Share"],
        [[step, fates[step], _divide(fates[step], fates.total())] for step in _STEPS],
    )


def _count_similarities(findings: Sequence[Finding]) -> Table:
    counts = Counter(finding.similarities for finding in findings if finding.similarities)
    kept = Counter(finding.similarities for finding in findings if finding.fate == _KEPT)
    labels = {(True, True): "Both", (True, False): "Text only", (False, True): "Relations only", (False, False): "None"}
    return Table(
        "Similarities of the right entries",
        "Whether the document shares any word with the entry's text, and with the names of its related entries.",
        ["Similarity above zero", "Queries", "Share", "Linked rightly"],
        [[label, counts[key], _divide(counts[key], counts.total()), kept[key]] for key, label in labels.items()],
    )


def _divide(part: int, whole: int) -> float | None:
    return part / whole if whole else None
