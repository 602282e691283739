"""A simulated assessor, who answers from an existing key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from validation.pool import Judgments
from validation.records import KeyRow
from validation.strategies.contract import Ranking, Strategy

Mix = Callable[[Ranking, Judgments], Iterable[int]]
"""Turns a ranking into the queue, as an audit does by adding its sample."""


def serve(
    strategy: Strategy, rows: Sequence[KeyRow], judgments: Judgments, mix: Mix = lambda ranking, _: ranking.order
) -> Iterator[int]:
    """Judge the pool in the strategy's order, yielding each response once its verdict is in `judgments`.

    `rows` is the key's row for each response. The strategy sees a verdict only after serving its response.
    """
    while not judgments.judged.all():
        for index in list(islice(mix(strategy.rank(judgments), judgments), strategy.patience(judgments))):
            judgments.record(index, rows[index].verdict, rows[index].eclass)
            yield index
