"""The two plots of slot-filling runs."""

from kbpassess.charts import Dot, draw_dots
from kbpassess.leaderboard.tables import Row
from validation.comparison.bootstrap import MEASURES

_RINGS = {"audit": "The audit’s estimate", "guess": "The model’s guess"}


def draw_plots(runs: list[Row]) -> list[str]:
    """Return precision against recall and, if any run gives confidences, Figure 11 of Tamang et al. (2012, 6.2.1).

    The figure also colours each dot by its F1, which its height already shows.
    """
    ring = next((_RINGS[run["estimate"]] for run in runs if "estimate" in run), "")
    balance = [_place(run, "recall", "precision") for run in runs]
    trust = [
        _place(run, "mean_confidence", "f1")._replace(size=run["responses"])
        for run in runs
        if run["mean_confidence"] is not None
    ]
    plots = [draw_dots("Precision and recall", balance, x_label="Recall", y_label="Precision", ring=ring)]
    if trust:
        title = "F1 by mean confidence and number of answers"
        plots.append(draw_dots(title, trust, x_label="The run’s mean confidence", y_label="F1", ring=ring))
    return plots


def _place(run: Row, x: str, y: str) -> Dot:
    estimate = (run[f"estimated_{x}" if x in MEASURES else x], run[f"estimated_{y}"]) if "estimate" in run else None
    return Dot(run["run"], run[x], run[y], estimate=estimate)
