"""The rules of the official Cold Start slot-filling scorer, 2015 and 2016."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from validation.hops import count_hops, find_root, name_child
from validation.layouts import Layout
from validation.records import KeyRow, Pair, Response, Verdict
from validation.scoring import STRICT, Leniency, Outcome, Score, choose_matching, rank_row
from validation.slots import Slot

Class = tuple[str, int, int]
"""A hop-0 query id, the number of the parent class or 0 at hop 0, and the class's own number."""


def locate_class(row: KeyRow) -> Class:
    return find_root(row.response.query), row.parent_class, row.eclass


def list_named_classes(key: Iterable[KeyRow]) -> set[Class]:
    """Return the classes whose mention type is NAM. Where the key does not say, one named member makes it so."""
    classed = (row for row in key if row.verdict is not Verdict.WRONG)
    return {locate_class(row) for row in classed if (row.class_mention or row.marks.get("mention")) != "NOM"}


class ColdScorer:
    """Scores any number of runs against one key, over the hop-0 `pairs` and all that follows from them."""

    def __init__(
        self,
        key: Iterable[KeyRow],
        *,
        layout: Layout,
        slots: Mapping[str, Slot],
        pairs: Collection[Pair],
        leniency: Leniency = STRICT,
    ) -> None:
        self._slots = slots
        self._pairs = {pair for pair in pairs if pair[1] in slots and not count_hops(pair[0])}
        self._roots = {query for query, _ in self._pairs}
        rows = sorted((row for row in key if self._is_scored(row.response)), key=rank_row)
        self._named = list_named_classes(rows)
        self._correct_parents = {name_child(row.response) for row in rows if row.verdict is Verdict.CORRECT}

        # STRING_CASE relaxes STRING_EXACT, and either only serves a response that has no row of its own.
        ways = dict.fromkeys([STRICT, replace(leniency, anydoc=leniency.anydoc or leniency.nocase)])
        self._matchers = [choose_matching(layout, way) for way in ways]
        self._judged: list[dict[Hashable, KeyRow]] = [
            {identify(row.response): row for row in reversed(rows)} for identify in self._matchers
        ]
        facts = {self._name_fact(row) for row in rows if row.verdict in layout.classed}
        self._answers = Counter((root, int(parent_class > 0)) for root, parent_class, _ in facts)

    def score(self, responses: Iterable[Response]) -> Score:
        """Return the micro score over both hops, with each entry point as a query."""
        return _sum_up(Counter(outcome for _, outcome in self.trace(responses)), self._answers.total())

    def score_queries(self, responses: Iterable[Response]) -> dict[tuple[str, int], Score]:
        """Return the score of every hop-0 query id at hop 0 and at hop 1."""
        outcomes: defaultdict[tuple[str, int], Counter[Outcome]] = defaultdict(Counter)
        for response, outcome in self.trace(responses):
            outcomes[find_root(response.query), count_hops(response.query)][outcome] += 1
        places = ((root, hop) for root in sorted(self._roots) for hop in (0, 1))
        return {place: _sum_up(outcomes[place], self._answers[place]) for place in places}

    def trace(self, responses: Iterable[Response]) -> Iterator[tuple[Response, Outcome]]:
        """Yield the outcome of each response to a query that is scored, in the order given."""
        matched = [(response, self._match(response)) for response in responses if self._is_scored(response)]
        # A run may give one filler with several justifications, and one that is correct is enough for its children.
        parents: defaultdict[str, set[Verdict | None]] = defaultdict(set)
        for response, row in matched:
            if not count_hops(response.query):
                parents[name_child(response)].add(row.verdict if row else None)
        found: set[Class] = set()
        for response, row in matched:
            if count_hops(response.query) and self._is_disowned(response, row, parents[response.query]):
                yield response, Outcome.WRONG_PARENT
            else:
                yield response, self._judge(row, found) if row else Outcome.UNJUDGED

    def _is_disowned(self, response: Response, row: KeyRow | None, parents: set[Verdict | None]) -> bool:
        """Nobody assesses what follows from a wrong filler, so that is wrong even though the key lacks it."""
        if not parents:  # Only a part of a run is scored, so the key speaks for the parent.
            return row is not None and response.query not in self._correct_parents
        return Verdict.CORRECT not in parents and (row is not None or parents != {None})

    def _judge(self, row: KeyRow, found: set[Class]) -> Outcome:
        if row.verdict is not Verdict.CORRECT:
            return Outcome[row.verdict.name]
        if row.marks.get("mention") == "NOM" and locate_class(row) in self._named:
            return Outcome.IGNORED
        if (fact := self._name_fact(row)) in found:
            return Outcome.REPEATED
        found.add(fact)
        return Outcome.CORRECT

    def _name_fact(self, row: KeyRow) -> Class:
        """All the classes of a single-valued slot are one thing to find."""
        root, parent_class, eclass = locate_class(row)
        return root, parent_class, 0 if self._slots[row.response.slot].single else eclass

    def _match(self, response: Response) -> KeyRow | None:
        rows = (judged.get(identify(response)) for identify, judged in zip(self._matchers, self._judged, strict=True))
        return next(filter(None, rows), None)

    def _is_scored(self, response: Response) -> bool:
        if count_hops(response.query):
            return response.slot in self._slots and find_root(response.query) in self._roots
        return response.pair in self._pairs


def _sum_up(counts: Counter[Outcome], answers: int) -> Score:
    unjudged = counts[Outcome.UNJUDGED]
    return Score(counts.total() - unjudged - counts[Outcome.IGNORED], counts[Outcome.CORRECT], answers, unjudged)
