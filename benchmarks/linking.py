"""Train every linking method from scratch on PATH/train, and measure it on PATH/dev against PATH/kb.

Prints the speeds, the methods, candidate recall, and what relation similarity and each reformulation add.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.commands import pools_argument, scratch_home
from benchmarks.linking_speed import index_base, print_speed
from benchmarks.poorer_bases import POORER, open_poorer, study_poorer
from kbpassess.formats.links.linking_set import LinkingSet, read_linking
from linking.base.index import KnowledgeBase
from linking.cases import Case, study
from linking.chunks import settle_links
from linking.features import RELATIONS
from linking.linker import link_cases, train_on_cases
from linking.measures import is_right, measure
from linking.methods.catalogue import DEFAULT, METHODS
from linking.methods.contract import Weights
from linking.records import Link, is_nil
from linking.reformulation import KINDS

_BASELINE = "exact-title"
_ABLATED = (DEFAULT, "adaboost", "popularity")
_DOUBTFUL, _BANDS = 0.3, 10


class Figures(NamedTuple):
    accuracy: float
    kb_accuracy: float
    nil_accuracy: float
    b_cubed_plus: float
    type_accuracy: float
    errors_in_least_confident_30: float
    calibration_error: float


class Part(NamedTuple):
    data: LinkingSet
    cases: list[Case]


@click.command(help=__doc__)
@pools_argument
@click.option("--without-speed", is_flag=True, help="Take no timings, and keep the index in your home folder.")
@click.option("--without-ablations", is_flag=True, help="Stop after the table of methods.")
def main(path: Path, without_speed: bool, without_ablations: bool) -> None:
    if without_speed:
        _print_quality(path, without_ablations)
    else:
        with scratch_home() as scratch:
            print_speed(path, scratch)
            _print_quality(path, without_ablations)


def _print_quality(path: Path, without_ablations: bool) -> None:
    base = KnowledgeBase(index_base(path))
    sets = [read_linking(path / name, kb=path / "kb", needs_gold=True) for name in ("train", "dev")]
    parts, results = _study(base, sets, KINDS), {}
    click.echo("\t".join(["\nmethod", *Figures._fields]))
    with study_poorer(sets[0]) as (more, links):
        widened = Part(replace(sets[0], gold={**sets[0].gold, **links}), [*parts[0].cases, *more])
        weights = {method: _train(method, widened if method == DEFAULT else parts[0]) for method in METHODS}
    for method in METHODS:
        results[method] = _measure(method, weights[method], parts[1])
        _print_row(method, results[method])
    _print_targets(results, _measure_recall(parts[1]))
    if without_ablations:
        return
    _print_poorer(sets[1], weights)
    click.echo("\t".join(["\naccuracy, trained again", *_ABLATED, "candidate_recall"]))
    _print_ablation("with everything, on the full base alone", parts)
    _print_ablation("without relation similarity", [_silence_relations(part) for part in parts])
    for kind in KINDS:
        _print_ablation(f"without reformulation: {kind}", _study(base, sets, KINDS.keys() - {kind}))
    _print_ablation("without any reformulation", _study(base, sets, ()))


def _study(base: KnowledgeBase, sets: Sequence[LinkingSet], kinds: Collection[str]) -> list[Part]:
    return [Part(data, list(study(base, data.mentions, data.documents, kinds=kinds))) for data in sets]


def _silence_relations(part: Part) -> Part:
    """Zero the similarity and the features made from it."""
    tables = ({name: values * (RELATIONS not in name) for name, values in c.features.items()} for c in part.cases)
    return Part(part.data, [replace(case, features=table) for case, table in zip(part.cases, tables, strict=True)])


def _train(method: str, train: Part) -> Weights:
    weights: Weights = json.loads(json.dumps(train_on_cases(train.cases, train.data.gold, method=method, start=None)))
    return weights


def _measure(method: str, weights: Weights, dev: Part) -> Figures:
    links = settle_links(dev.data.mentions, link_cases(dev.cases, method=method, weights=weights), dev.data.documents)
    scores = measure(links, dev.data.gold, dev.data.mentions)
    return Figures(
        scores["micro_accuracy"].recall,
        scores["strong_link_match"].recall,
        scores["strong_nil_match"].recall,
        scores["b_cubed_plus"].f1,
        scores["strong_typed_mention_match"].recall,
        *_measure_confidence(links, dev.data.gold),
    )


def _measure_confidence(links: Mapping[str, Link], gold: Mapping[str, Link]) -> tuple[float, float]:
    """Return the errors' share among the least confident, and the expected calibration error over equal bands."""
    confidence = np.array([links[mention].confidence for mention in gold], float)
    right = np.array([is_right(links[mention].link, link.link) for mention, link in gold.items()])
    doubtful = np.argsort(confidence, kind="stable")[: round(_DOUBTFUL * len(gold))]
    gaps = np.bincount(np.minimum(confidence * _BANDS, _BANDS - 1).astype(int), confidence - right)
    return (~right[doubtful]).sum() / max((~right).sum(), 1), abs(gaps).sum() / len(gold)


def _measure_recall(part: Part) -> float:
    answers = {mention: link.link for mention, link in part.data.gold.items() if not is_nil(link.link)}
    linkable = [case for case in part.cases if case.mention.id in answers]
    return sum(case.find(answers[case.mention.id]) < len(case.candidates) for case in linkable) / max(len(linkable), 1)


def _print_targets(results: Mapping[str, Figures], recall: float) -> None:
    ours = results[DEFAULT]
    rival = max((name for name in results if name not in (DEFAULT, _BASELINE)), key=lambda name: results[name].accuracy)
    saved = (ours.accuracy - results[rival].accuracy) / ((1 - results[rival].accuracy) or 1)
    click.echo(f"\n{DEFAULT}\tmeasured\ttarget")
    _print_row("accuracy", [ours.accuracy, 0.86])
    _print_row(f"fewer errors than {rival}", [saved, 0.25])
    _print_row("candidate recall", [recall, 0.95])
    _print_row("errors in the least confident 30%", [ours.errors_in_least_confident_30, 0.7])


def _print_ablation(label: str, parts: Sequence[Part]) -> None:
    accuracies = (_measure(method, _train(method, parts[0]), parts[1]).accuracy for method in _ABLATED)
    _print_row(label, [*accuracies, _measure_recall(parts[1])])


def _print_poorer(dev: LinkingSet, weights: Mapping[str, Weights]) -> None:
    assert dev.base is not None
    click.echo(f"\naccuracy on a poorer base\t{DEFAULT}\t{_BASELINE}")
    for name in POORER:
        with open_poorer(name, dev.base, dict(dev.gold)) as base:
            (part,) = _study(base, [dev], KINDS)
            _print_row(name, [_measure(method, weights[method], part).accuracy for method in (DEFAULT, _BASELINE)])


def _print_row(label: str, figures: Iterable[float]) -> None:
    click.echo("\t".join([label, *(f"{figure:.3f}" for figure in figures)]))


if __name__ == "__main__":
    main()
