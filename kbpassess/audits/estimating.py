"""The job that draws a new audit's sample and stores what is known of the unjudged responses."""

from dataclasses import asdict

import numpy as np

from kbpassess.audits.auditing import find_audit
from kbpassess.audits.frames import pack_frame, unpack_frame
from kbpassess.audits.models import Audit, Outlook
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.ranking.consulting import Consultation, consult
from linking.arrays import Bools
from validation.audit.advice import take_stock
from validation.audit.estimates import Estimates, Interval, RunEstimate, estimate, score_exactly
from validation.audit.sampling import draw_frame
from validation.discovery import mark_discoveries

_CURVE_POINTS = 400


def update_estimates(evaluation: Evaluation, progress: Progress) -> None:
    progress(0.0, "Reading the pool")
    audit = find_audit(evaluation)
    consultation = None if evaluation.layout.is_cold_start else consult(evaluation)
    if consultation is None:
        Outlook.objects.filter(evaluation=evaluation).delete()
        return
    progress(0.5, "Estimating what is left")
    pool, judgments = consultation.pool, consultation.judgments
    frame, size, estimates = None, 0, None
    if audit:
        if audit.frame is None:
            _draw_sample(audit, consultation)
        frame, size = unpack_frame(audit, consultation.ids)
        estimates = estimate(pool, judgments, frame, size, seed=audit.seed)
    elif judgments.judged.all():
        estimates = score_exactly(pool, judgments)
    discoveries = mark_discoveries(pool, judgments)
    found = {
        "audit": audit,
        "pool_version": evaluation.pool_version,
        "standing": asdict(take_stock(judgments, discoveries, frame, size)),
        "curve": trace_curve(discoveries),
        "estimates": asdict(estimates) if estimates else None,
    }
    with evaluation.lock():
        Outlook.objects.update_or_create(evaluation=evaluation, defaults=found)


def load_estimates(evaluation: Evaluation) -> Estimates | None:
    """Return the latest stored estimates, unless the pool has changed since."""
    current = Outlook.objects.filter(evaluation=evaluation, pool_version=evaluation.pool_version)
    stored = current.values_list("estimates", flat=True).first()
    if not stored:
        return None
    runs = [RunEstimate(name, *map(Interval._make, scores)) for name, *scores in stored["runs"]]
    return Estimates(Interval._make(stored["unfound"]), runs)


def _draw_sample(audit: Audit, consultation: Consultation) -> None:
    frame = draw_frame(consultation.pool, consultation.judgments, consultation.ranking.confidence, seed=audit.seed)
    with audit.evaluation.lock():
        # If this job runs twice at once, the first sample stands.
        Audit.objects.filter(pk=audit.pk, frame=None).update(frame=pack_frame(frame, consultation.ids))
        request_job(audit.evaluation, "refit")
    audit.refresh_from_db(fields=["frame"])


def trace_curve(discoveries: Bools) -> list[list[int]]:
    found = np.concatenate([[0], np.cumsum(discoveries)])
    steps = np.unique(np.linspace(0, len(discoveries), _CURVE_POINTS).round().astype(int))
    return [[step, int(found[step])] for step in steps.tolist()]
