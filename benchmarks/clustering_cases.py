"""Measure the default clusterer where the data has no cases, and simulate people correcting it.

PATH holds train/ and dev/, and BASE is a knowledge base whose text pads the contexts. Trained on train alone.
"""

import random
import resource
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import click
import numpy as np

from benchmarks.clustering import list_names
from benchmarks.commands import pools_argument
from kbpassess.formats.bases import find_base
from kbpassess.formats.links.linking_set import read_linking
from kbpassess.formats.problems import Report
from linking.arrays import Floats, Ints
from linking.clustering.adaptive import ADAPTIVE, derive_crowds, derive_single_referents
from linking.clustering.affinity import measure_affinity
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.corpus import Corpus
from linking.clustering.guided import advise, advise_by
from linking.clustering.linkage import Constraint, close_constraints
from linking.measures import score_b_cubed
from linking.records import Mention

GOAL = 0.95
PADDING = 6
"""Unrelated texts on each side of a context."""


@click.command(help=__doc__)
@pools_argument
@click.argument("base", type=click.Path(exists=True, path_type=Path))
@click.option("--on", "part", default="dev", help="The folder under PATH to measure on.")
def main(path: Path, base: Path, part: str) -> None:
    train, examples = (list_names(read_linking(path / name, needs_gold=True)) for name in ("train", part))
    weights = ADAPTIVE.train(train, None)
    if (files := find_base(base)) is None:
        raise click.ClickException(f"There is no knowledge base at {base}.")
    texts = [entry.text for entry in islice(files.read(Report(), lambda share, step: None), 0, 200_000, 5)]
    click.echo("case\tnames\tdefault\tall in one\tone each")
    for name, cases in {
        "as given": examples,
        "one referent": derive_single_referents(examples),
        "many referents": derive_crowds(examples, 10),
        "padded": pad(examples, texts),
    }.items():
        guesses = [(ADAPTIVE.cluster(block, weights), 0 * true, np.arange(len(true))) for block, true in cases]
        scores = np.mean(
            [[score(found, true) for found in row] for row, (_, true) in zip(guesses, cases, strict=True)], axis=0
        )
        click.echo("\t".join([name, str(len(cases)), *(f"{each:.3f}" for each in scores)]))
    affinities, truths = [measure_affinity(block, weights) for block, _ in examples], [true for _, true in examples]
    click.echo(f"questions to {GOAL}, chosen\t{correct(affinities, truths, None)}")
    at_random = [correct(affinities, truths, random.Random(seed)) for seed in range(3)]
    click.echo(f"questions to {GOAL}, at random\t{np.mean(at_random):.0f}")
    time_large_name(examples, weights)


def score(found: Ints, true: Ints) -> float:
    return score_b_cubed(found.tolist(), true.tolist()).f1


def pad(examples: Sequence[Example], texts: Sequence[str]) -> list[Example]:
    draw, documents = random.Random(0), examples[0][0].corpus.documents
    sides = {docid: ["\n\n".join(draw.sample(texts, PADDING)) for _ in range(2)] for docid in documents}
    corpus = Corpus({docid: f"{before}\n\n{documents[docid]}\n\n{after}" for docid, (before, after) in sides.items()})

    def move(mention: Mention) -> Mention:
        shift = len(sides[mention.docid][0]) + 2
        return mention._replace(beg=(mention.beg or 0) + shift, end=(mention.end or 0) + shift)

    return [(Block(list(map(move, block.mentions)), block.names, corpus), true) for block, true in examples]


def correct(affinities: Sequence[Floats], truths: Sequence[Ints], draw: random.Random | None) -> int:
    """Count true answers until the mean score reaches the goal. Random pairs skip those already settled."""
    said: list[list[Constraint]] = [[] for _ in truths]
    advice = [advise_by(affinity, []) for affinity in affinities]
    scores = [score(each.labels, true) for each, true in zip(advice, truths, strict=True)]
    pairs = [(name, a, b) for name, true in enumerate(truths) for a in range(len(true)) for b in range(a)]
    if draw:
        draw.shuffle(pairs)
    while np.mean(scores) < GOAL:
        if draw:
            name, first, second = pairs.pop()
            if np.logical_or(*close_constraints(len(truths[name]), said[name]))[first, second]:
                continue
        else:
            name = int(np.argmax([each.questions[0].worth if each.questions else -1 for each in advice]))
            first, second, _ = advice[name].questions[0]
        said[name].append(Constraint(first, second, truths[name][first] == truths[name][second]))
        advice[name] = advise_by(affinities[name], said[name])
        scores[name] = score(advice[name].labels, truths[name])
    return sum(map(len, said))


def time_large_name(examples: Sequence[Example], weights: Weights) -> None:
    mentions = ([mention for block, _ in examples for mention in block.mentions] * 5)[:5000]
    started = time.perf_counter()
    advise(Block(mentions, ["One Name"] * len(mentions), examples[0][0].corpus), (), weights)
    click.echo(f"one name with {len(mentions):,} mentions, s\t{time.perf_counter() - started:.1f}")
    click.echo(f"peak memory, MB\t{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}")


if __name__ == "__main__":
    main()
