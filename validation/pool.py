"""A pool as the validator sees it: distinct responses, who gave them, and what has been judged."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import compress, count
from operator import attrgetter
from typing import TypeVar

import numpy as np

from linking.arrays import Bools, Floats, Ints
from linking.names import fold
from validation.layouts import Layout
from validation.records import RIGHT, Query, Response, Run, Verdict
from validation.slots import Slot

Key = TypeVar("Key", bound=Hashable)


def find_distinct(keys: Iterable[Key]) -> tuple[list[Key], Ints]:
    """Return the distinct keys in order of first appearance, and the index among them of each key."""
    numbers: dict[Key, int] = defaultdict(count().__next__)
    index = np.fromiter(map(numbers.__getitem__, keys), dtype=np.int64)
    return list(numbers), index


def number_groups(keys: Iterable[Hashable]) -> Ints:
    """Number equal keys alike, from 0, in order of first appearance."""
    return find_distinct(keys)[1]


def combine_groups(first: Ints, *others: Ints) -> Ints:
    """Number alike the rows that agree in every one of the groupings."""
    for other in others:
        first = np.unique(first * (other.max(initial=0) + 1) + other, return_inverse=True)[1]
    return first


def merge_runs(runs: Sequence[Run], layout: Layout) -> tuple[list[Response], Ints]:
    """Return the distinct responses, and the index among them of every line of every run.

    Where the year ignores offsets, the first line with a justification supplies them.
    """
    lines = [line.response for run in runs for line in run.lines]
    index = number_groups(map(layout.identify, lines))
    responses: list[Response] = []
    for number, line in zip(index.tolist(), lines, strict=True):
        if number == len(responses):
            responses.append(line)
        elif line != responses[number] and _is_justified(line) and not _is_justified(responses[number]):
            responses[number] = line
    return responses, index


def _is_justified(response: Response) -> bool:
    return bool(response.spans(response.justification_offsets))


@dataclass(frozen=True)
class Lines:
    """Every line of every run, as columns, each run in its file's order. A missing confidence is NaN."""

    response: Ints
    run: Ints
    confidence: Floats


@dataclass(frozen=True)
class Pool:
    """`runs` and `teams` name each run and its team. An answer is a filler in a kit, however it is cited."""

    responses: Sequence[Response]
    lines: Lines
    runs: Sequence[str]
    teams: Sequence[str]
    queries: Mapping[str, Query]
    slots: Mapping[str, Slot]
    layout: Layout
    documents: Mapping[str, str]

    def __len__(self) -> int:
        return len(self.responses)

    @cached_property
    def checksum(self) -> str:
        """The same for the same answers, in whatever order they come."""
        answers = sorted({"\t".join(response[:3]) for response in self.responses})
        return blake2b("\n".join(answers).encode(), digest_size=8).hexdigest()

    @cached_property
    def kit(self) -> Ints:
        return number_groups(map(attrgetter("query", "slot"), self.responses))

    @cached_property
    def answer(self) -> Ints:
        return number_groups(zip(self.kit.tolist(), self.filler.tolist(), strict=True))

    @cached_property
    def filler(self) -> Ints:
        fillers, index = find_distinct(response.filler for response in self.responses)
        return number_groups(map(fold, fillers))[index]

    @cached_property
    def document(self) -> Ints:
        return number_groups(response.docid for response in self.responses)

    @cached_property
    def is_single(self) -> Bools:
        return np.array([self.slots[response.slot].single for response in self.responses], dtype=bool)

    @cached_property
    def slot(self) -> Ints:
        return number_groups(response.slot for response in self.responses)

    @cached_property
    def query(self) -> Ints:
        return number_groups(response.query for response in self.responses)

    @cached_property
    def team_of_run(self) -> Ints:
        return number_groups(self.teams)


class Judgments:
    """The verdicts known so far, by response index, as they would enter the key.

    `right` covers correct and `known` (already in the knowledge base). `eclass` numbers a right response's class
    within its kit, 0 for none. `sequence` lists the judged responses, oldest verdict first.
    """

    def __init__(self, size: int) -> None:
        self.judged: Bools = np.zeros(size, dtype=bool)
        self.right: Bools = np.zeros(size, dtype=bool)
        self.known: Bools = np.zeros(size, dtype=bool)
        self.inexact: Bools = np.zeros(size, dtype=bool)
        self.eclass: Ints = np.zeros(size, dtype=np.int64)
        self.sequence: list[int] = []

    def record(self, index: int, verdict: Verdict, eclass: int = 0) -> None:
        if not self.judged[index]:
            self.sequence.append(index)
        self.judged[index] = True
        self.right[index] = verdict in RIGHT
        self.known[index] = verdict is Verdict.REDUNDANT
        self.inexact[index] = verdict is Verdict.INEXACT
        self.eclass[index] = eclass if verdict in RIGHT else 0

    def without(self, dropped: Bools) -> "Judgments":
        """Return a copy in which the marked responses are unjudged."""
        rest, kept = Judgments(len(dropped)), ~dropped
        rest.judged, rest.right, rest.eclass = self.judged & kept, self.right & kept, self.eclass * kept
        rest.known, rest.inexact = self.known & kept, self.inexact & kept
        rest.sequence = list(compress(self.sequence, kept[self.sequence].tolist()))
        return rest
