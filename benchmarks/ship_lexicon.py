"""Work out linking/data/lexicon.npz from the knowledge base at PATH: how common each stem is, and its topics."""

from itertools import islice
from pathlib import Path

import click
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

import linking
from benchmarks.commands import pools_argument
from kbpassess.formats.bases import find_base
from kbpassess.formats.problems import Report
from linking.base.schema import ANALYSER

STEMS, TOPICS = 24_000, 96


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    if (base := find_base(path)) is None:
        raise click.ClickException(f"There is no knowledge base at {path}.")
    texts = (entry.text for entry in islice(base.read(Report(), lambda share, step: None), 0, None, 2))
    counter = CountVectorizer(analyzer=ANALYSER.analyze, binary=True, max_features=STEMS, dtype=np.float32)
    counts = counter.fit_transform(texts)
    frequency = np.asarray(counts.sum(axis=0)).ravel()

    # Positive pointwise mutual information between stems that share an entry, with rare contexts smoothed.
    together = (counts.T @ counts).tocsr()
    together.data[together.data < 3] = 0
    together.setdiag(0)
    together.eliminate_zeros()
    totals = np.asarray(together.sum(axis=1)).ravel() + 1
    contexts = totals**0.75 / (totals**0.75).sum()
    pairs = together.tocoo()
    pairs.data = np.log(pairs.data / totals[pairs.row] / contexts[pairs.col]).clip(0).astype(np.float32)
    left, strengths, _ = randomized_svd(pairs.tocsr(), TOPICS, n_iter=3, random_state=0)
    vectors = normalize(left * strengths**0.5)
    vectors = normalize(vectors - np.average(vectors, axis=0, weights=frequency))

    target = Path(linking.__file__).parent / "data" / "lexicon.npz"
    np.savez_compressed(
        target,
        stems=np.frombuffer("\n".join(counter.get_feature_names_out()).encode(), dtype=np.uint8),
        shares=(frequency / counts.shape[0]).astype(np.float16),
        topics=np.rint(vectors * 40).astype(np.int8),
    )
    click.echo(f"{target}\t{target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
