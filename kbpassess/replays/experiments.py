"""The two experiments, from a collection to their tables and files. Jobs and commands run these, without Django."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from kbpassess.charts import Series, draw_chart
from kbpassess.errors import Refusal
from kbpassess.formats.verdicts import write_verdicts, write_whole_run
from kbpassess.wording import count
from validation.collection import Collection
from validation.filter_effects import Effects, decide_lines, measure_effects
from validation.filtering import Filter, filter_pool
from validation.pool import Pool
from validation.replay import Replay, keep_judged, replay
from validation.strategies.building import has_seen
from validation.strategies.catalogue import STRATEGIES
from validation.strategies.contract import Setup, Weights

SHARES = (0.5, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Validation:
    """`effects` are None where nothing in the pool is judged."""

    filter: Filter
    verdicts: list[str]
    merged: list[str]
    effects: Effects | None


def caution_replay(collection: Collection, weights: Mapping[str, Weights | None]) -> Iterator[str]:
    """Yield what a reader of the replay should know, or refuse a pool with nothing to replay."""
    size, judged = len(collection.pool), len(collection.judgments.sequence)
    if not judged:
        raise Refusal("The key judges none of the pooled responses, so there is nothing to replay.")
    if judged < size:
        yield (
            f"The key judges {judged:,} of the {count(size, 'pooled response')}, and only those are replayed."
            " If a model chose them, they are not typical of the pool."
        )
    if not collection.judgments.right.any():
        yield "No pooled response is correct, so there is no class to find."
    yield from _caution_seen(collection.pool, weights)


def compare_strategies(
    collection: Collection,
    weights: Mapping[str, Weights | None],
    setup: Setup,
    *,
    audit: bool,
    progress: Callable[[float, str], None],
) -> dict[str, Replay]:
    """Replay the pool under each strategy that `weights` names."""
    judged = keep_judged(collection)

    def run(number: int, name: str) -> Replay:
        def watch(share: float) -> None:
            progress((number + share) / len(weights), f"Replaying: {STRATEGIES[name].label}")

        watch(0)
        return replay(judged, name, replace(setup, weights=weights[name]), audit=audit, watch=watch)

    return {name: run(number, name) for number, name in enumerate(weights)}


def write_efforts(replays: Mapping[str, Replay], *, audit: bool) -> Iterator[str]:
    measures = {"effort": Replay.effort} | ({"audit": Replay.audit_cost} if audit else {})
    columns = {f"{name}_{100 * share:.0f}": (measure, share) for name, measure in measures.items() for share in SHARES}
    yield "\t".join(["strategy", "responses", "classes", *columns]) + "\n"
    for name, result in replays.items():
        cells = [name, len(result.served), result.classes, *(f(result, share) for f, share in columns.values())]
        yield "\t".join(map(str, cells)) + "\n"


def draw_curves(replays: Mapping[str, Replay]) -> str:
    series = []
    for name, result in replays.items():
        found = np.concatenate([[0], np.cumsum(result.discoveries)]) / max(result.classes, 1)
        series.append(Series(STRATEGIES[name].label, range(len(found)), found))
    return draw_chart("Classes found", series, x_label="Judgments", y_label="Share of the classes", y_percent=True)


def caution_validation(collection: Collection, weights: Mapping[str, Weights | None]) -> Iterator[str]:
    """Yield what a reader of the verdicts should know, or refuse a pool with nothing to validate."""
    pool, judged = collection.pool, len(collection.judgments.sequence)
    if not len(pool):
        raise Refusal("No run answers a slot that is asked, so there is nothing to validate.")
    if unasked := sum(len(run.lines) for run in collection.runs) - len(pool.lines.run):
        yield f"Rejected for answering a query and slot that are not asked: {count(unasked, 'line')}."
    if 0 < judged < len(pool):
        rest = "are ignored" if pool.layout.is_cold_start else "count as wrong"
        yield f"The key judges {judged:,} of the {count(len(pool), 'pooled response')}. The rest {rest}."
    yield from _caution_seen(pool, weights)


def validate_collection(collection: Collection, name: str, weights: Weights | None) -> Validation:
    result = filter_pool(collection.pool, name, Setup(weights))
    types = {line.response: line.filler_type for run in collection.runs for line in run.lines}
    merged = replace(result.merged, lines=[x._replace(filler_type=types[x.response]) for x in result.merged.lines])
    return Validation(
        filter=result,
        verdicts=list(write_verdicts(decide_lines(collection, result.kept))),
        merged=write_whole_run(merged, collection.pairs, collection.layout.year),
        effects=measure_effects(collection, result) if collection.judgments.sequence else None,
    )


def _caution_seen(pool: Pool, weights: Mapping[str, Weights | None]) -> Iterator[str]:
    for name in weights:
        if has_seen(weights[name], pool):
            yield f"The weights of “{name}” were trained on this very pool, so these results flatter it."
