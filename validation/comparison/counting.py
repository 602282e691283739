"""Takes a run's official score apart, into counts for each query and slot and the errors behind them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from linking.arrays import Ints
from validation.cold_scoring import ColdScorer
from validation.collection import Collection
from validation.hops import count_hops, find_root
from validation.records import RIGHT, KeyRow, Pair, Response, Run
from validation.scoring import Leniency, Outcome, Scorer

MISSED = "missed"

_KINDS = {Outcome.REDUNDANT: "known", Outcome.WRONG_PARENT: "wrong"}


class Ledger:
    """Has an official scorer for each of `pairs`. No rule reaches across pairs, so their counts sum to the whole's.

    A hop-1 response of Cold Start counts under its hop-0 pair.
    """

    def __init__(self, collection: Collection, leniency: Leniency) -> None:
        self.pairs = sorted({pair for pair in collection.pairs if pair[1] in collection.slots})
        self._places = {pair: place for place, pair in enumerate(self.pairs)}
        self._is_cold_start = collection.layout.is_cold_start
        self._by_query = {pair[0]: pair for pair in self.pairs}
        rows: defaultdict[Pair, list[KeyRow]] = defaultdict(list)
        for row in collection.key:
            rows[self._locate(row.response)].append(row)
        build = ColdScorer if self._is_cold_start else Scorer
        self._scorers: dict[Pair, Scorer | ColdScorer] = {
            pair: build(rows[pair], layout=collection.layout, slots=collection.slots, pairs=[pair], leniency=leniency)
            for pair in self.pairs
        }
        self._answers = [scorer.score(()).answers for scorer in self._scorers.values()]
        self._rows = rows

    @cached_property
    def _facts(self) -> dict[Pair, list[Response]]:
        return {pair: _list_facts(scorer, self._rows[pair]) for pair, scorer in self._scorers.items()}

    def count(self, run: Run) -> Ints:
        """Return a row for each pair: right, responses, answers and unjudged."""
        counts = np.zeros((len(self.pairs), 4), dtype=np.int64)
        counts[:, 2] = self._answers
        for pair, responses in self._group(run).items():
            score = self._scorers[pair].score(responses)
            counts[self._places[pair]] = score.right, score.responses, score.answers, score.unjudged
        return counts

    def list_errors(self, run: Run) -> Iterator[tuple[str, Response]]:
        """Yield each response that earned nothing, with why, and a right response for each fact that was `MISSED`."""
        given = self._group(run)
        for pair, scorer in self._scorers.items():
            missed = self._facts[pair]
            if responses := given.get(pair):
                traced = list(scorer.trace(responses))
                errors = [(_KINDS.get(o, o.name.lower()), r) for r, o in traced if not _is_credited(scorer, r, o)]
                yield from errors
                if len(errors) < len(traced):
                    # A fact is missed if giving it after the run's own responses would still earn credit.
                    after = list(scorer.trace([*responses, *missed]))[len(traced) :]
                    missed = [fact for fact, outcome in after if outcome is not Outcome.REPEATED]
            yield from ((MISSED, fact) for fact in missed)

    def _locate(self, response: Response) -> Pair:
        if self._is_cold_start and count_hops(response.query):
            return self._by_query.get(find_root(response.query), response.pair)
        return response.pair

    def _group(self, run: Run) -> dict[Pair, list[Response]]:
        groups = defaultdict(list)
        for line in run.lines:
            if (pair := self._locate(line.response)) in self._places:
                groups[pair].append(line.response)
        return groups


def sum_by(names: Sequence[str], counts: Ints) -> dict[str, list[int]]:
    """Add up the rows that have the same name, in the order of the names."""
    distinct, groups = np.unique(names, return_inverse=True)
    sums = np.zeros((len(distinct), counts.shape[1]), dtype=np.int64)
    np.add.at(sums, groups, counts)
    return dict(zip(distinct.tolist(), sums.tolist(), strict=True))


def _list_facts(scorer: Scorer | ColdScorer, rows: Iterable[KeyRow]) -> list[Response]:
    """Return the responses of a perfect run."""
    right = [row.response for row in rows if row.verdict in RIGHT and scorer.score([row.response]).right]
    return [response for response, outcome in scorer.trace(right) if outcome is not Outcome.REPEATED]


def _is_credited(scorer: Scorer | ColdScorer, response: Response, outcome: Outcome) -> bool:
    """Whether an already known answer earns credit depends on the year, so the scorer is asked."""
    return outcome is Outcome.CORRECT or (outcome is Outcome.REDUNDANT and scorer.score([response]).right > 0)
