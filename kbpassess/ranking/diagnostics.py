"""What the model page shows. The ranking jobs work it out, so that the page only reads."""

from typing import TypedDict

import numpy as np
from django.db.models import IntegerField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Response
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import DISPUTED, VERDICT
from linking.arrays import Floats
from validation.pool import Judgments, Pool
from validation.records import RIGHT

BANDS = 10


class Band(TypedDict):
    """The judged responses whose forecasts lay in one tenth of the scale."""

    forecast: float
    judged: int
    right: int


class RunQuality(TypedDict):
    """`estimate` is the share of the run's distinct responses that are right, or expected to be."""

    run: str
    team: str
    responses: int
    judged: int
    right: int
    estimate: float


def measure_calibration(evaluation: Evaluation) -> list[Band]:
    """Compare people's verdicts with the confidence stored before each arrived. An imported key tests nothing."""
    judged = evaluation.tasks.filter(kind=Response.KIND, active=True, verdict__gt="", proposal__forecast__isnull=False)
    judged = judged.exclude(outcome__has_key=DISPUTED)
    judged = judged.alias(authority=Cast(KT(f"outcome__{VERDICT}__authority"), IntegerField()))
    rows = list(judged.filter(authority__gt=Authority.IMPORT).values_list("proposal__forecast", "verdict"))
    forecast = np.array([forecast for forecast, _ in rows])
    right = np.array([verdict in RIGHT for _, verdict in rows])
    band = np.minimum(forecast * BANDS, BANDS - 1).astype(int)
    return [
        Band(forecast=float(forecast[within].mean()), judged=int(within.sum()), right=int(right[within].sum()))
        for within in (band == number for number in np.unique(band))
    ]


def estimate_quality(pool: Pool, judgments: Judgments, confidence: Floats) -> list[RunQuality]:
    """Return the runs that gave any response, best first, by verdicts where there are some and confidence elsewhere."""
    run, response = np.divmod(np.unique(pool.lines.run * len(pool) + pool.lines.response), len(pool))
    expected = np.where(judgments.judged, judgments.right, confidence)
    size, judged, right, total = (
        np.bincount(run, values[response], len(pool.runs)).tolist()
        for values in (np.ones(len(pool)), judgments.judged, judgments.right, expected)
    )
    rows = [
        RunQuality(
            run=name,
            team=team,
            responses=int(size[i]),
            judged=int(judged[i]),
            right=int(right[i]),
            estimate=total[i] / size[i],
        )
        for i, (name, team) in enumerate(zip(pool.runs, pool.teams, strict=True))
        if size[i]
    ]
    return sorted(rows, key=lambda row: (-row["estimate"], row["run"]))
