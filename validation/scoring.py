"""The rules of TAC's official slot-filling scorers: versions 1.1 (2010), 1.3 (2012), 1.4.1 (2013) and 1.5.1 (2014).

Where an official scorer would stop, this one goes on as the others do: it merges key rows that match alike, and takes
the first line for a single-valued slot. 2011 is scored like 2010.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from validation.layouts import Layout
from validation.records import RIGHT, KeyRow, Pair, Query, Response, Verdict
from validation.slots import Slot

_STRENGTH = {verdict: rank for rank, verdict in enumerate(Verdict)}


class Outcome(StrEnum):
    """What a response earned, as the letter of the official trace. That trace shows an unjudged response as W."""

    CORRECT = "C"
    REDUNDANT = "R"
    REPEATED = "r"
    IGNORED = "I"
    INEXACT = "X"
    WRONG = "W"
    UNJUDGED = "?"
    WRONG_PARENT = "P"  # Cold Start only.


@dataclass(frozen=True, slots=True)
class Leniency:
    """The official scorers' flags. A score is official only without them."""

    anydoc: bool = False
    nocase: bool = False
    ignoreoffsets: bool = False


STRICT = Leniency()


@dataclass(frozen=True, slots=True)
class Score:
    """`answers` is the number of facts there were to find. `unjudged` responses are among `responses`, as wrong.

    Cold Start ignores them, so there they are not among `responses`.
    """

    responses: int
    right: int
    answers: int
    unjudged: int

    @property
    def precision(self) -> float:
        return self.right / self.responses if self.responses else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.answers if self.answers else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class Scorer:
    """Scores any number of runs against one key, over those `pairs` whose slot is among `slots`."""

    def __init__(
        self,
        key: Iterable[KeyRow],
        *,
        layout: Layout,
        slots: Mapping[str, Slot],
        pairs: Collection[Pair],
        leniency: Leniency = STRICT,
    ) -> None:
        self._year = layout.year
        self._identify = choose_matching(layout, leniency)
        self._is_single = {pair: slots[pair[1]].single for pair in pairs if pair[1] in slots}
        # Until 2012 an answer that the knowledge base already held was an error.
        self._credited = RIGHT if layout.year >= 2013 else frozenset({Verdict.CORRECT})

        rows = _number_classes(row for row in key if row.response.pair in self._is_single)
        groups = _group(rows, self._identify)
        merging = layout.year >= 2013 or not leniency.anydoc
        choose = _choose_strongest if merging else _choose_last_correct if layout.year == 2012 else _choose_last
        self._judged = {identity: choose(group) for identity, group in groups.items()}
        self._answers = self._count_answers(rows, _map_merged_classes(groups.values()) if merging else {})

    def score(self, responses: Iterable[Response]) -> Score:
        counts = Counter(outcome for _, outcome in self.trace(responses))
        right = sum(counts[Outcome[verdict.name]] for verdict in self._credited)
        return Score(counts.total(), right, self._answers, counts[Outcome.UNJUDGED])

    def trace(self, responses: Iterable[Response]) -> Iterator[tuple[Response, Outcome]]:
        """Yield the outcome of each response that counts, in the order given."""
        answered: set[Pair] = set()
        found: set[tuple[Pair, int]] = set()
        for response in responses:
            pair = response.pair
            if pair not in self._is_single or (self._is_single[pair] and pair in answered):
                continue
            answered.add(pair)
            row = self._judged.get(self._identify(response))
            if row is None:
                yield response, Outcome.UNJUDGED
            elif row.verdict not in self._credited:
                yield response, Outcome[row.verdict.name]
            elif (pair, row.eclass) in found:
                yield response, Outcome.REPEATED
            else:
                found.add((pair, row.eclass))
                yield response, Outcome[row.verdict.name]

    def _count_answers(self, rows: list[KeyRow], merged: Mapping[tuple[Pair, int], int]) -> int:
        # Correct and redundant classes are counted apart, so a class that mixes the two counts twice.
        classes: defaultdict[Pair, set[tuple[Verdict, int]]] = defaultdict(set)
        for row in rows:
            if row.verdict in self._credited:
                pair = row.response.pair
                classes[pair].add((row.verdict, merged.get((pair, row.eclass), row.eclass)))
        return sum(self._cap(found) if self._is_single[pair] else len(found) for pair, found in classes.items())

    def _cap(self, classes: set[tuple[Verdict, int]]) -> int:
        """A single-valued slot has one answer to find, but 2013 counts a new one and a known one as two."""
        return len({verdict for verdict, _ in classes}) if self._year == 2013 else 1


def merge_duplicates(key: Iterable[KeyRow], layout: Layout) -> list[KeyRow]:
    """Return one row for each response that the scorer tells apart, with the strongest of its judgments.

    Classes that share a response become one in every row, which keeps the number of answers that the scorer counts.
    """
    groups = _group(key, layout.identify).values()
    if layout.is_cold_start:  # Hop-1 classes refer to hop-0 classes by number, so none is renumbered.
        return [min(group, key=rank_row) for group in groups]
    merged = _map_merged_classes(groups)
    rows = map(_choose_strongest, groups)
    return [replace(row, eclass=merged.get((row.response.pair, row.eclass), row.eclass)) for row in rows]


def rank_row(row: KeyRow) -> int:
    """The stronger its judgment, the lower a row's rank."""
    return _STRENGTH[row.verdict]


def list_asked_pairs(queries: Iterable[Query], slots: Mapping[str, Slot]) -> list[Pair]:
    return [(query.id, slot.name) for query in queries for slot in slots.values() if asks(query, slot)]


def asks(query: Query, slot: Slot) -> bool:
    """A query asks for every slot of its entity type that it does not ignore. In Cold Start it names its one slot."""
    if query.slots:
        return slot.name == query.slots[0]
    return slot.entity_type in ("", query.entity_type) and slot.name not in query.ignore


def choose_matching(layout: Layout, leniency: Leniency) -> Callable[[Response], Hashable]:
    """Return the function whose value must be equal for a response to match a key row."""

    def identify(response: Response) -> Hashable:
        if leniency.nocase:
            response = response._replace(filler=response.filler.lower())
        if leniency.anydoc:
            return response[:3]
        if not leniency.ignoreoffsets:
            return layout.identify(response)
        if layout.year < 2014:
            return response[:4]
        return *response[:3], _list_documents(response.filler_offsets), _list_documents(response.justification_offsets)

    return identify


def _list_documents(spans: str) -> frozenset[str]:
    return frozenset(span.rpartition(":")[0] or span for span in spans.split(","))


def _number_classes(key: Iterable[KeyRow]) -> list[KeyRow]:
    """Give each right row without a class one of its own, numbered above the others as the official scorers do."""
    rows = list(key)
    start = 1 + max((row.eclass for row in rows), default=0)
    return [
        replace(row, eclass=number) if row.verdict in RIGHT and not row.eclass else row
        for number, row in enumerate(rows, start)
    ]


def _group(rows: Iterable[KeyRow], identify: Callable[[Response], Hashable]) -> dict[Hashable, list[KeyRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[identify(row.response)].append(row)
    return groups


def _list_classes(group: list[KeyRow]) -> list[int]:
    return [row.eclass for row in group if row.verdict in RIGHT and row.eclass]


def _map_merged_classes(groups: Iterable[list[KeyRow]]) -> dict[tuple[Pair, int], int]:
    """Map each class that shares a response with others to the smallest of their numbers."""
    merged: dict[tuple[Pair, int], int] = {}
    for group in groups:
        classes = _list_classes(group)
        smallest = min(classes, default=0)
        for eclass in classes:
            place = group[0].response.pair, eclass
            merged[place] = min(smallest, merged.get(place, eclass))
    return merged


def _choose_strongest(group: list[KeyRow]) -> KeyRow:
    if len(group) == 1:
        return group[0]
    strongest = min(group, key=rank_row)
    return replace(strongest, eclass=min(_list_classes(group), default=strongest.eclass))


def _choose_last_correct(group: list[KeyRow]) -> KeyRow:
    return next((row for row in reversed(group) if row.verdict is Verdict.CORRECT), group[0])


def _choose_last(group: list[KeyRow]) -> KeyRow:
    return group[-1]
