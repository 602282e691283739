"""The job that filters and merges an evaluation's runs."""

from typing import Any

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.ranking.training import load_weights
from kbpassess.replays.experiments import caution_validation, validate_collection
from kbpassess.replays.storing import load_options, store_result
from kbpassess.reports.collection import load_collection
from validation.filter_effects import Effects
from validation.scoring import Score
from validation.strategies.catalogue import STRATEGIES


def validate_runs(evaluation: Evaluation, progress: Progress) -> None:
    name = load_options(evaluation, "validate")["strategy"]
    progress(0, "Reading the pool")
    collection = load_collection(evaluation)
    weights = load_weights(evaluation, name)
    cautions = list(caution_validation(collection, {name: weights}))
    progress(0.3, "Validating")
    validation = validate_collection(collection, name, weights)
    progress(0.95, "Storing the verdicts")
    result = {
        "cautions": cautions,
        "label": STRATEGIES[name].label,
        "method": validation.filter.method,
        "threshold": validation.filter.threshold,
        "verdicts": len(validation.verdicts),
        "answers": len(validation.filter.merged.lines),
        "effects": validation.effects and _describe_effects(validation.effects),
    }
    files = {"verdicts.tsv": "".join(validation.verdicts), "merged.tsv": "".join(validation.merged)}
    store_result(evaluation, "validate", result, files)


def _describe_effects(effects: Effects) -> dict[str, Any]:
    best, before, after = effects.best_run, effects.before, effects.after
    rivals = {"Merged run": effects.merged, f"Best single run: {best}": before[best]}
    return {
        "stages": [(label, _describe_score(score)) for label, score in effects.stages.items()],
        "rivals": [(label, _describe_score(score)) for label, score in rivals.items()],
        "gain": None if effects.gain is None else f"{effects.gain:+.1%}",
        "mean_f1": effects.mean_f1,
        "runs": [
            (name, _describe_score(before[name]), _describe_score(after[name]), after[name].f1 - before[name].f1)
            for name in sorted(before, key=lambda name: (-before[name].f1, name))
        ],
    }


def _describe_score(score: Score) -> dict[str, float]:
    return {measure: getattr(score, measure) for measure in ("responses", "precision", "recall", "f1")}
