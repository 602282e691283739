"""The four similarities of two mentions' contexts (section 2.3.3). Each lies from 0 to 1, and is 1 on the diagonal.

The paper leaves the learned ones' features to a thesis, so those here are ours.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from linking.arrays import Floats
from linking.base.schema import ANALYSER
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.corpus import LONGEST, Corpus
from linking.records import Mention
from linking.reformulation import locate
from linking.spotting import TOKEN, spot_names

_NEAR = 60
"""Characters on either side of a mention."""

_FEWEST_PAIRS = 20
"""Of each kind, same and different, that can replace a shipped model."""


class _Context(NamedTuple):
    """Bags of terms. The learned similarities have a feature for each."""

    words: list[str]
    near: list[str]
    names: list[str]
    neighbours: list[str]
    spelling: list[str]


def compare_words(block: Block) -> Floats:
    """Return the cosines of TF-IDF vectors, at less cost than `compare`."""
    bags = [ANALYSER.analyze("".join(_cut(mention, block.corpus))) for mention in block.mentions]
    return _finish(_multiply(_weigh(bags, block.corpus)))


def compare(block: Block, similarities: Sequence[str], weights: Weights) -> Floats:
    """Return a matrix for each of the similarities."""
    vectors = _vectorise(block)
    cosines = np.stack([_multiply(each) for each in vectors], axis=-1)
    fixed = {"cos": cosines[..., 0], "cor": _correlate(vectors[0], cosines[..., 0])}
    return np.stack(
        [_finish(fixed[name] if name in fixed else _predict(cosines, weights[name])) for name in similarities]
    )


def train_similarities(examples: Sequence[Example], start: Weights | None) -> Weights:
    """Fit both models to the pairs within each name. The SVM's margin becomes a chance by Platt's scaling."""
    rows, answers = [np.empty((0, len(_Context._fields)))], [np.empty(0, dtype=bool)]
    for block, labels in examples:
        first, second = np.triu_indices(len(labels), 1)
        rows.append(np.stack([_multiply(each)[first, second] for each in _vectorise(block)], axis=-1))
        answers.append(labels[first] == labels[second])
    features, same = np.sqrt(np.concatenate(rows)), np.concatenate(answers)
    if min(same.sum(), (~same).sum()) < (_FEWEST_PAIRS if start else 1):
        if not start:
            raise ValueError("Training needs a name with mentions of one thing, and a name with mentions of two.")
        return {name: start[name] for name in ("maxent", "svm")}
    maxent, svm = LogisticRegression().fit(features, same), LinearSVC(dual=False).fit(features, same)
    platt = LogisticRegression().fit(svm.decision_function(features)[:, None], same)
    slope = platt.coef_[0, 0]
    return {
        "maxent": _describe(maxent.coef_[0], maxent.intercept_[0]),
        "svm": _describe(slope * svm.coef_[0], slope * svm.intercept_[0] + platt.intercept_[0]),
    }


def _describe(slopes: Floats, bias: float) -> dict[str, float]:
    return dict(zip((*_Context._fields, "bias"), np.round([*slopes, bias], 5).tolist(), strict=True))


def _predict(cosines: Floats, model: Weights) -> Floats:
    return np.asarray(expit(np.sqrt(cosines) @ [model[field] for field in _Context._fields] + model["bias"]))


def _cut(mention: Mention, corpus: Corpus) -> tuple[str, str, str]:
    """Return the text before the mention, a space in its place, and the text after it."""
    text = corpus.read(mention.docid)
    start, stop = locate(mention, text) or (0, 0)
    return text[max(start - LONGEST // 2, 0) : start], " ", text[stop : stop + LONGEST // 2]


def _read(mention: Mention, name: str, corpus: Corpus) -> _Context:
    before, gap, after = _cut(mention, corpus)
    text, left, right = before + gap + after, before[-_NEAR:], after[:_NEAR]
    return _Context(
        words=ANALYSER.analyze(text),
        near=ANALYSER.analyze(left + gap + right),
        names=ANALYSER.analyze(" ".join(found for found, _ in spot_names(text))),
        neighbours=[f"{token} _" for token in TOKEN.findall(left)[-1:]] + [f"_ {t}" for t in TOKEN.findall(right)[:1]],
        spelling=ANALYSER.analyze(name),
    )


def _vectorise(block: Block) -> list[csr_array]:
    contexts = [_read(mention, name, block.corpus) for mention, name in zip(block.mentions, block.names, strict=True)]
    return [_weigh(bags, block.corpus) for bags in zip(*contexts, strict=True)]


def _weigh(bags: Sequence[list[str]], corpus: Corpus) -> csr_array:
    """Return TF-IDF rows of length 1, or 0 for an empty bag."""
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(term, len(columns)), count)
        for row, bag in enumerate(bags)
        for term, count in Counter(bag).items()
    ]
    rows, places, counts = np.array(cells, dtype=np.int64).reshape(-1, 3).T
    values = (1 + np.log(counts)) * np.array([corpus.rarity(term) for term in columns])[places]
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    return csr_array((values, (rows, places)), shape=(len(bags), max(len(columns), 1)))


def _multiply(vectors: csr_array) -> Floats:
    return np.asarray((vectors @ vectors.T).toarray())


def _correlate(vectors: csr_array, products: Floats) -> Floats:
    """Pearson's r over the block's vocabulary, moved from [-1, 1] to [0, 1] because the criteria take roots."""
    sums = vectors.sum(axis=1)
    covariance = products - np.outer(sums, sums) / vectors.shape[1]
    deviation = np.sqrt(np.maximum(covariance.diagonal(), 1e-12))
    return np.asarray((1 + covariance / np.outer(deviation, deviation)) / 2)


def _finish(matrix: Floats) -> Floats:
    matrix = np.clip(matrix, 0, 1)
    np.fill_diagonal(matrix, 1)
    return matrix
