"""Redo Figures 3 to 10 of the CUNY paper on PATH/dev, with similarities learned on PATH/train.

Scores are mean V-measure per name. The last table correlates each internal measure with V-measure.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.clustering import list_names, print_row
from benchmarks.commands import pools_argument
from kbpassess.charts import Series, draw_chart
from kbpassess.formats.links.linking_set import read_linking
from linking.arrays import Floats, Ints
from linking.clustering.catalogue import ALGORITHMS, CONSENSUS, FAMILIES, SCHEMES, SIMILARITIES
from linking.clustering.contract import Example
from linking.clustering.paper.collaborators import add_collaborators
from linking.clustering.paper.consensus import agree
from linking.clustering.paper.macro import list_groups, run_ensemble
from linking.clustering.paper.measures import MEASURES, score_v_measure
from linking.clustering.paper.micro import collaborate
from linking.clustering.paper.selection import run_algorithm
from linking.clustering.paper.similarities import compare
from linking.clustering.running import train_clusterer


class Run(NamedTuple):
    """The ensemble on one name. `known` is the number of clusters, if the clusterers were told it."""

    matrices: Floats
    gold: Ints
    known: int | None
    ensemble: Ints
    scores: Floats


@click.command(help=__doc__)
@pools_argument
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draw Figures 3 and 4 in this SVG file.")
def main(path: Path, chart: Path | None) -> None:
    train, names = (
        read_linking(path / "train", needs_gold=True),
        list_names(read_linking(path / "dev", needs_gold=True)),
    )
    weights = train_clusterer(train.mentions, train.documents, train.gold, method="alink-svm", from_scratch=True)
    _print_tails(names, chart)
    stacks = [compare(block, SIMILARITIES, weights) for block, _ in names]
    pools = [compare(add_collaborators(block), ["cos"], weights)[0] for block, _ in names]
    print_row("\ncollaborators a name", np.mean([len(a) - len(b[0]) for a, b in zip(pools, stacks, strict=True)]))
    for offset, setting in enumerate(("known K", "unknown K")):
        runs = [_run(matrices, gold, not offset) for matrices, (_, gold) in zip(stacks, names, strict=True)]
        print_row(f"\n# Figure {5 + offset}: the clusterers, {setting}\nalgorithm", *SIMILARITIES)
        means = np.mean([run.scores for run in runs], axis=0).reshape(len(ALGORITHMS), -1)
        for algorithm, row in zip(ALGORITHMS, means, strict=True):
            print_row(algorithm, *row)
        print_row(f"\n# Figure {7 + offset}: MiCC on cosine, {setting}\nalgorithm", "alone", "MiCC")
        _print_micro(runs, pools)
        print_row(f"\n# Figure {9 + offset}: MaCC, {setting}\nscheme", "groups", *CONSENSUS)
        _print_macro(runs)
        print_row(f"\n# Pearson's r with V-measure, {setting}\nmeasure", *SIMILARITIES)
        for measure in MEASURES:
            print_row(measure, *(_correlate(measure, at, runs) for at in range(len(SIMILARITIES))))


def _run(matrices: Floats, gold: Ints, is_known: bool) -> Run:
    known = int(gold.max()) + 1 if is_known else None
    ensemble = run_ensemble(matrices, known)
    return Run(matrices, gold, known, ensemble, score_v_measure(ensemble, gold))


def _print_tails(names: Sequence[Example], chart: Path | None) -> None:
    sizes = [sorted(np.bincount(gold), reverse=True) for _, gold in names]
    ranks = range(1, max(map(len, sizes)) + 1)
    having = [sum(len(each) == rank for each in sizes) / len(sizes) for rank in ranks]
    members = [sum(sum(each[rank - 1 : rank]) for each in sizes) / len(sizes) for rank in ranks]
    print_row("# Figures 3 and 4: long tails\nN", "share of names with N clusters", "mean size of the Nth largest")
    for row in zip(ranks, having, members, strict=True):
        print_row(*row)
    if chart:
        held = np.divide(members, sum(members))
        series = [Series("Names with N clusters", ranks, having), Series("Queries in the Nth largest", ranks, held)]
        chart.write_text(draw_chart("Two long tails", series, x_label="N", y_label="Share", y_percent=True), "utf-8")


def _print_micro(runs: Sequence[Run], pools: Sequence[Floats]) -> None:
    for algorithm in (*FAMILIES["agglo"], *FAMILIES["rbr"]):
        scores = []
        for run, pool in zip(runs, pools, strict=True):
            alone = run_algorithm(algorithm, run.matrices[:1], run.known)[0]
            helped, _ = collaborate(algorithm, pool, len(run.gold), run.known)
            scores.append(score_v_measure(np.stack([alone, helped]), run.gold))
        print_row(algorithm, *np.mean(scores, axis=0))


def _print_macro(runs: Sequence[Run]) -> None:
    """Here the fourth scheme ranks by each name's own gold, as in the paper, so it is an upper bound."""
    for scheme in SCHEMES:
        scores = []
        for run in runs:
            groups = list_groups(scheme, run.matrices, run.ensemble, run.scores.tolist())
            parts = [run.ensemble[np.concatenate(groups[: depth + 1])] for depth in range(len(groups))]
            labels = np.array([[agree(consensus, part, run.known) for consensus in CONSENSUS] for part in parts])
            scores.append(score_v_measure(labels, run.gold))
        for depth, row in enumerate(np.mean(scores, axis=0), 1):
            print_row("gold" if scheme == "trained" else scheme, depth, *row)


def _correlate(measure: str, similarity: int, runs: Sequence[Run]) -> float:
    """Correlate over the distinct clusterings that the ensemble has for a name, and average over names."""
    found = []
    for run in runs:
        labels = np.unique(run.ensemble, axis=0)
        if len(labels) > 2:
            pair = np.stack([MEASURES[measure](run.matrices[similarity], labels), score_v_measure(labels, run.gold)])
            if np.ptp(pair, axis=1).min() > 1e-9:
                found.append(np.corrcoef(pair)[0, 1])
    return float(np.mean(found))


if __name__ == "__main__":
    main()
