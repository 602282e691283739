"""Check the audit's 90% intervals, and the order of the runs, on replays stopped at 20% judged, audit included.

PATH is a folder of evaluation folders. Each is replayed with a model trained on the others. The truth is the official
score under the key restricted to pooled responses. A score's coverage is over all runs and seeds.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import numpy as np
from scipy.stats import kendalltau

from benchmarks.commands import pools_argument
from kbpassess.formats.collection import read_collection
from validation.audit.estimates import Estimates
from validation.audit.mixing import START, Auditor
from validation.collection import Collection
from validation.discovery import mark_discoveries
from validation.pool import Judgments
from validation.replay import serve
from validation.scoring import Score
from validation.strategies.building import build_strategy, choose_weights
from validation.strategies.contract import Setup, Weights

STOP = 0.2
MEASURES = ("precision", "recall", "f1")
LEAST_COVERAGE, LEAST_TAU = 0.88, 0.92
Figures = defaultdict[str, list[float]]


@click.command(help=__doc__)
@pools_argument
@click.option("--seeds", type=click.IntRange(1), default=40, show_default=True, help="Replays of each pool.")
@click.option("--bare", is_flag=True, help="Use no documents and no training, which makes a far worse model.")
def main(path: Path, seeds: int, bare: bool) -> None:
    folders = sorted(runs.parent for runs in path.glob("*/runs"))
    if len(folders) < 2:
        raise click.ClickException(f"{path} must hold at least two evaluation folders.")
    collections = {folder.name: read_collection(folder, without_documents=bare) for folder in folders}
    overall: Figures = defaultdict(list)
    for name, collection in collections.items():
        others = [(other.pool, other.judgments) for other in collections.values() if other is not collection]
        figures = measure(collection, None if bare else choose_weights("live", others), seeds)
        if not overall:
            click.echo("\t".join(["pool", "replays", *figures]))
        report(name, figures)
        for figure, values in figures.items():
            overall[figure] += values
    report("all", overall)
    least = {f"{measure}_held": LEAST_COVERAGE for measure in ("unfound", *MEASURES)} | {"tau": LEAST_TAU}
    if missed := [figure for figure, target in least.items() if np.mean(overall[figure]) < target]:
        raise click.ClickException(f"Below target: {', '.join(missed)}.")


def report(name: str, figures: Figures) -> None:
    click.echo("\t".join([name, str(len(figures["tau"])), *(f"{np.mean(values):.3f}" for values in figures.values())]))


def measure(collection: Collection, weights: Weights | None, seeds: int) -> Figures:
    pool = collection.pool
    truth = score_runs(collection, range(len(pool)))
    classes = mark_discoveries(pool, collection.judgments).sum()
    figures: Figures = defaultdict(list)
    for auditor, judgments in replay(collection, weights, seeds):
        started = time.process_time()
        estimates = auditor.estimate(judgments)
        seconds = time.process_time() - started
        if estimates is None:
            raise click.ClickException("A pool is too small to be audited by 20%.")
        raw = score_runs(collection, judgments.sequence)
        row = compare(estimates, truth, classes - mark_discoveries(pool, judgments).sum()) | {
            "tau_unjudged_as_wrong": kendalltau([run.f1 for run in raw], [run.f1 for run in truth]).statistic,
            "audit_verdicts": len(auditor.sample.intersection(judgments.sequence)),
            "cpu_seconds": seconds,
        }
        for figure, value in row.items():
            figures[figure].append(value)
    return figures


def replay(collection: Collection, weights: Weights | None, seeds: int) -> Iterator[tuple[Auditor, Judgments]]:
    """Yield each seed's audit and verdicts at the stop. Nothing is random before the audit, so that part is shared."""
    pool, rows = collection.pool, [row for row in collection.rows if row]
    if len(rows) < len(pool):
        raise click.ClickException("Every pooled response must be in the key.")
    trunk = build_strategy("live", pool, Setup(weights)), Judgments(len(pool))
    list(islice(serve(trunk[0], rows, trunk[1]), int(np.ceil(START * len(pool)))))
    for seed in range(seeds):
        strategy, judgments = deepcopy(trunk, {id(pool): pool})
        auditor = Auditor(pool, seed=seed)
        list(islice(serve(strategy, rows, judgments, auditor), int(STOP * len(pool)) - len(judgments.sequence)))
        yield auditor, judgments


def score_runs(collection: Collection, judged: Sequence[int]) -> list[Score]:
    scorer = replace(collection, key=[row for i in judged if (row := collection.rows[i])]).build_scorer()
    return [scorer.score(line.response for line in run.lines) for run in collection.runs]


def compare(estimates: Estimates, truth: Sequence[Score], unfound: int) -> dict[str, float]:
    row: dict[str, float] = {"unfound": unfound, "unfound_estimated": estimates.unfound.value}
    cases = {"unfound": [(estimates.unfound, float(unfound))]} | {
        name: [(getattr(run, name), getattr(score, name)) for run, score in zip(estimates.runs, truth, strict=True)]
        for name in MEASURES
    }
    for name, pairs in cases.items():
        row[f"{name}_held"] = float(np.mean([low - 1e-9 <= true <= high + 1e-9 for (low, _, high), true in pairs]))
        row[f"{name}_width"] = float(np.mean([high - low for (low, _, high), _ in pairs]))
    return row | {"tau": kendalltau([run.f1.value for run in estimates.runs], [run.f1 for run in truth]).statistic}


if __name__ == "__main__":
    main()
