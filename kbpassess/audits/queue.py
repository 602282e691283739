"""What the ranking job asks of the audit."""

from collections.abc import Iterable, Iterator

from kbpassess.audits.auditing import find_audit
from kbpassess.audits.frames import unpack_frame
from kbpassess.audits.models import Outlook
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from linking.arrays import Ints
from validation.audit.mixing import mix_sample
from validation.pool import Judgments

_REFRESH_SHARE, _FEWEST_BETWEEN = 0.02, 25


def mix_audit(evaluation: Evaluation, ids: Ints, judgments: Judgments, order: Iterable[int]) -> Iterator[int]:
    """Yield `order` with the waiting sample mixed in. `ids` ascend, and give each index its response."""
    audit = find_audit(evaluation)
    if audit is None or audit.is_stopped:
        return iter(order)
    frame, size = unpack_frame(audit, ids)
    return mix_sample(order, frame.responses[:size].tolist(), judgments, seed=audit.seed)


def note_refit(evaluation: Evaluation, judged: int) -> None:
    """Ask for a new estimate if the last is well out of date, or the pool or the sample may now be finished."""
    if evaluation.layout.is_cold_start:
        return
    last = Outlook.objects.filter(evaluation=evaluation).values_list("pool_version", "standing").first()
    if last is None:
        is_due = judged >= _FEWEST_BETWEEN
    else:
        version, standing = last
        step = max(_FEWEST_BETWEEN, _REFRESH_SHARE * judged)
        step = min(step, standing["total"] - standing["judged"] or 1, standing["waiting"] or step)
        is_due = version != evaluation.pool_version or abs(judged - standing["judged"]) >= step
    if is_due:
        request_job(evaluation, "estimate")
