"""Train the clustering methods from scratch on PATH/train, and print their mean scores per name on PATH/dev.

A name is the queries that are spelled alike. Each method is given one name's queries at a time, as in the paper. The
default is also scored as the command runs it, finding the names itself.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.commands import pools_argument, run_command, scratch_home
from kbpassess.formats.links.linking_set import LinkingSet, read_linking
from linking.arrays import Ints
from linking.clustering.catalogue import CLUSTERERS, CONSENSUS, DEFAULT, METHODS, SCHEMES, SIMILARITIES
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.corpus import Corpus
from linking.clustering.paper.macro import run_ensemble
from linking.clustering.paper.measures import score_v_measure
from linking.clustering.paper.methods import Macro
from linking.clustering.paper.similarities import compare
from linking.clustering.running import cluster_mentions, find_method, label_block, train_clusterer
from linking.measures import score_b_cubed


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    train, dev = (read_linking(path / part, needs_gold=True) for part in ("train", "dev"))
    names = list_names(dev)
    models = {
        METHODS[name].model: train_clusterer(
            train.mentions, train.documents, train.gold, method=name, from_scratch=True
        )
        for name in (DEFAULT, "tfidf", "macc")
    }
    models |= {"": {}, "similarities": models["ensemble"]}
    print_row("method", "B-cubed F", "V-measure")
    found = cluster_mentions(dev.mentions, dev.documents, weights=models[DEFAULT])
    whole = [np.unique([found[each.id] for each in block.mentions], return_inverse=True)[1] for block, _ in names]
    print_row(f"{DEFAULT}, finding the names itself", *_score(whole, names))
    best = max(CLUSTERERS, key=models["ensemble"]["merits"].get)
    for name in (DEFAULT, "all-in-one", "one-each", "string", "tfidf", "micc", f"micc-{best}", "mimacc"):
        method, weights = find_method(name), models[METHODS[name].model]
        print_row(name, *_score([method.cluster(block, weights) for block, _ in names], names))
    _print_ensembles(names, models["ensemble"])
    for row in _time(path, dev, models["ensemble"]):
        print_row(*row)


def list_names(linking_set: LinkingSet) -> list[Example]:
    corpus, groups = Corpus(linking_set.documents), defaultdict(list)
    for mention in linking_set.mentions:
        groups[mention.name].append(mention)
    return [label_block(Block(group, [name] * len(group), corpus), linking_set.gold) for name, group in groups.items()]


def print_row(*cells: object) -> None:
    click.echo("\t".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells))


def _print_ensembles(names: Sequence[Example], weights: Weights) -> None:
    """The 84 clusterers run once, for themselves and for every kind of MaCC."""
    stacks = [compare(block, SIMILARITIES, weights) for block, _ in names]
    ensembles = [run_ensemble(matrices) for matrices in stacks]
    scores = {name: _score((each[at] for each in ensembles), names) for at, name in enumerate(CLUSTERERS)}
    for part, best in (("train", max(scores, key=weights["merits"].get)), ("dev", max(scores, key=scores.__getitem__))):
        print_row(f"{best}, the best of the 84 on {part}", *scores[best])
    for scheme in SCHEMES:
        for consensus in CONSENSUS:
            rows = map(Macro(consensus, scheme).combine, stacks, ensembles, [weights] * len(names))
            print_row(f"macc-{consensus}-{scheme}", *_score(rows, names))


def _score(rows: Iterable[Ints], names: Sequence[Example]) -> list[float]:
    scores = [
        (score_b_cubed(labels.tolist(), gold.tolist()).f1, float(score_v_measure(labels, gold)))
        for labels, (_, gold) in zip(rows, names, strict=True)
    ]
    return list(np.mean(scores, axis=0))


def _time(path: Path, dev: LinkingSet, weights: Weights) -> Iterator[tuple[str, float]]:
    with scratch_home() as folder:
        yield "seconds for all of dev", run_command("cluster", path / "dev", "--out", folder / "out.tab").seconds
    mentions = dev.mentions[:100]
    block, started = Block(mentions, [each.name for each in mentions], Corpus(dev.documents)), time.process_time()
    find_method("macc").cluster(block, weights)
    yield "CPU seconds for the ensemble on 100 mentions", time.process_time() - started


if __name__ == "__main__":
    main()
