"""The job that replays an evaluation's judged responses."""

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.ranking.policy import find_policy
from kbpassess.ranking.training import load_weights
from kbpassess.replays.experiments import SHARES, caution_replay, compare_strategies, draw_curves, write_efforts
from kbpassess.replays.storing import load_options, store_result
from kbpassess.reports.collection import load_collection
from validation.strategies.catalogue import STRATEGIES, Aim
from validation.strategies.contract import Setup


def replay_pool(evaluation: Evaluation, progress: Progress) -> None:
    options = load_options(evaluation, "replay")
    progress(0, "Reading the pool")
    collection = load_collection(evaluation)
    weights = {name: load_weights(evaluation, name) for name in options["strategies"]}
    cautions = list(caution_replay(collection, weights))
    setup, audit = Setup(aim=Aim(find_policy(evaluation).aim)), options["audit"]
    replays = compare_strategies(collection, weights, setup, audit=audit, progress=scale_progress(progress, 0.05, 1))

    least = {share: min(one.effort(share) or 0 for one in replays.values()) for share in SHARES}
    rows = [
        {
            "label": STRATEGIES[name].label,
            "is_oracle": STRATEGIES[name].is_oracle,
            "cells": [
                {"effort": one.effort(share), "audit": one.audit_cost(share), "is_least": one.effort(share) == fewest}
                for share, fewest in least.items()
            ],
        }
        for name, one in replays.items()
    ]
    first, chart = next(iter(replays.values())), draw_curves(replays)
    result = {
        "cautions": cautions,
        "audit": audit,
        "responses": len(first.served),
        "classes": first.classes,
        "percents": [round(100 * share) for share in SHARES],
        "rows": rows,
        "chart": chart,
    }
    files = {"effort.tsv": "".join(write_efforts(replays, audit=audit)), "curves.svg": chart}
    store_result(evaluation, "replay", result, files)
