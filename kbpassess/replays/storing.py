"""Asking for an experiment, and keeping its result."""

from typing import Any

from django.utils import timezone

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job


def request_experiment(evaluation: Evaluation, kind: str, options: dict[str, Any]) -> None:
    with evaluation.lock():
        evaluation.experiments.update_or_create(kind=kind, defaults={"options": options})
        request_job(evaluation, kind)


def load_options(evaluation: Evaluation, kind: str) -> dict[str, Any]:
    options: dict[str, Any] = evaluation.experiments.values_list("options", flat=True).get(kind=kind)
    return options


def store_result(evaluation: Evaluation, kind: str, result: dict[str, Any], files: dict[str, str]) -> None:
    """`evaluation` is as the job first read it, so an upload that came since marks the result as out of date."""
    with evaluation.lock():
        evaluation.experiments.filter(kind=kind).update(
            result=result, files=files, pool_version=evaluation.pool_version, finished_at=timezone.now()
        )
