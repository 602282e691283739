"""Keeps the broker in step with the job table.

Every web server and worker runs this loop on a thread. A request only writes a row and wakes the loop, so a
slow or absent broker never delays a person, and whatever the broker or a dead worker lost is sent again.
"""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import close_old_connections, transaction
from django.db.models import F, Q
from django.utils import timezone

from kbpassess.evaluations.purging import start_purger
from kbpassess.jobs.models import Job

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 3
DEAD_AFTER = timedelta(seconds=15)
RESEND_AFTER = timedelta(seconds=15)
MAX_LOSSES = 3
_LOCK_WAIT = timedelta(seconds=1)

_wake = threading.Event()


def start_dispatcher() -> None:
    threading.Thread(target=_dispatch_forever, name="dispatcher", daemon=True).start()
    start_purger()


def wake_dispatcher() -> None:
    _wake.set()


def recover_lost_jobs() -> None:
    """Queue again the jobs whose worker has gone silent, and give up on one that keeps killing its workers."""
    now = timezone.now()
    lost = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - DEAD_AFTER)
    if not lost.exists():  # An UPDATE would take SQLite's write lock even to change nothing.
        return
    error = f"The worker stopped {MAX_LOSSES} times while running this job. It may be short of memory."
    with transaction.atomic():
        if timezone.now() - now > _LOCK_WAIT:  # On SQLite, heartbeats were kept waiting by the same long write.
            return
        lost.filter(losses__gte=MAX_LOSSES - 1).update(state=Job.State.FAILED, error=error, finished_at=now)
        lost.update(state=Job.State.QUEUED, losses=F("losses") + 1, step="", queued_at=now, sent_at=None)


def _send_due_jobs(send: Callable[..., object]) -> None:
    now = timezone.now()
    due = Job.objects.filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER), state=Job.State.QUEUED)
    for pk, lane in list(due.order_by("pk").values_list("pk", "lane")):
        if due.filter(pk=pk).update(sent_at=now):  # Several dispatchers race for it.
            send((pk,), queue=lane)


def _dispatch_forever() -> None:
    from kbpassess.celery import prepare_broker, run_job_task  # Commands that run jobs themselves never load Celery.

    is_prepared, patient_until = False, 0.0
    while True:
        _wake.clear()
        try:
            if not is_prepared:
                prepare_broker()
                is_prepared = True
            close_old_connections()
            if time.monotonic() >= patient_until:
                recover_lost_jobs()
            _send_due_jobs(run_job_task.apply_async)
        except Exception as error:  # The database or the broker is down; the next sweep tries again.
            logger.warning("Jobs cannot be sent for now: %s", error)
            # Living workers could not record their heartbeats either, and must not be taken for dead.
            patient_until = time.monotonic() + DEAD_AFTER.total_seconds()
        _wake.wait(SWEEP_SECONDS)
