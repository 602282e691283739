"""Starting, extending and stopping an audit. Verdicts are never touched."""

from kbpassess.audits.models import Audit
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.reports.summary import tally_pool
from validation.audit.sampling import choose_size


def find_audit(evaluation: Evaluation) -> Audit | None:
    return evaluation.audits.defer("frame").order_by("pk").last()


def start_audit(evaluation: Evaluation) -> None:
    """Replace any earlier audit. The estimating job draws the sample, since that needs the model."""
    if evaluation.layout.is_cold_start:
        raise Refusal("Cold Start has no audit: its second hop grows with the verdicts, so no sample can cover it.")
    with evaluation.lock():
        tally = tally_pool(evaluation)
        if not tally.unjudged:
            raise Refusal("No response is unjudged, so there is nothing to audit.")
        evaluation.audits.create(seed=evaluation.audits.count(), size=choose_size(tally.total))
        request_job(evaluation, "estimate")


def extend_audit(evaluation: Evaluation) -> None:
    """Resume a stopped audit, or make a running one half as large again."""
    with evaluation.lock():
        audit = _require_audit(evaluation)
        if not audit.is_stopped:
            audit.size = max(audit.size, min(audit.size + audit.size // 2, evaluation.tasks.count()))
        audit.is_stopped = False
        audit.save(update_fields=["size", "is_stopped"])
        request_job(evaluation, "refit")
        request_job(evaluation, "estimate")


def stop_audit(evaluation: Evaluation) -> None:
    """Take the rest of the sample out of the queue. The part already judged goes on giving estimates."""
    with evaluation.lock():
        audit = _require_audit(evaluation)
        audit.is_stopped = True
        audit.save(update_fields=["is_stopped"])
        request_job(evaluation, "rank")  # The sample may lie anywhere in the stored order, not only at its head.
        request_job(evaluation, "estimate")


def _require_audit(evaluation: Evaluation) -> Audit:
    if audit := find_audit(evaluation):
        return audit
    raise Refusal("No audit has been started.")
