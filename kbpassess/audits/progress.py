"""Gathers the progress page from what the estimating job stored."""

from typing import Any

from kbpassess.audits.auditing import find_audit
from kbpassess.audits.estimating import load_estimates
from kbpassess.audits.models import Outlook
from kbpassess.charts import Series, draw_chart
from kbpassess.evaluations.models import Evaluation
from kbpassess.reports.summary import tally_pool
from validation.audit.advice import TOLERATED, Standing, advise
from validation.audit.estimates import FEWEST_VERDICTS, Estimates
from validation.audit.sampling import choose_size


def describe_progress(evaluation: Evaluation) -> dict[str, Any]:
    tally, audit = tally_pool(evaluation), find_audit(evaluation)
    page: dict[str, Any] = {"tally": tally, "job": evaluation.jobs.filter(kind="estimate").order_by("pk").last()}
    outlook = Outlook.objects.filter(evaluation=evaluation).first()
    if outlook is None:
        return page
    standing, estimates = Standing(**outlook.standing), load_estimates(evaluation)
    page |= {
        "outlook": outlook,
        "standing": standing,
        "is_stale": outlook.pool_version != evaluation.pool_version or standing.judged != tally.judged,
        "audit": audit,
        "is_drawn": audit is not None and audit.pk == outlook.audit_id,
        "audited": standing.sample - standing.waiting,
        "unjudged": standing.total - standing.judged,
        "new_size": min(choose_size(tally.total), tally.unjudged),
        "fewest": FEWEST_VERDICTS,
        "tolerated": 100 * TOLERATED,
        "advice": advise(standing, estimates, is_stopped=audit is not None and audit.is_stopped),
        "chart": _draw_discovery(outlook.curve, standing, estimates),
    }
    return page | (_describe_estimates(standing, estimates) if estimates else {})


def _describe_estimates(standing: Standing, estimates: Estimates) -> dict[str, Any]:
    return {
        "unfound": estimates.unfound,
        "worst_share": 100 * estimates.unfound.high / max(1, standing.found + estimates.unfound.high),
        "runs": sorted(estimates.runs, key=lambda run: (-run.f1.value, run.name)),
        "widest": max(run.f1.high - run.f1.low for run in estimates.runs),
        "scale": max(run.f1.high for run in estimates.runs) or 1,
    }


def _draw_discovery(curve: list[list[int]], standing: Standing, estimates: Estimates | None) -> str:
    series = [Series("Found", [judged for judged, _ in curve], [found for _, found in curve])]
    if estimates and estimates.unfound.high:
        bounds = {
            "In the pool, high estimate": estimates.unfound.high,
            "In the pool, low estimate": estimates.unfound.low,
        }
        series += [
            Series(label, [0, standing.judged], [standing.found + unfound] * 2, "dashed")
            for label, unfound in bounds.items()
        ]
    return draw_chart("Discovery", series, x_label="Responses judged", y_label="Classes of right answers")
