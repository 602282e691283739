"""Which lanes have a worker. Each one that is connected to the broker keeps touching a file for its lane.

A file in the home folder, which all hosts share, costs a page no query and a verdict no wait for the write lock.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from django.conf import settings

from kbpassess.jobs.kinds import Lane

logger = logging.getLogger(__name__)

PULSE_SECONDS = 2
SILENT_SECONDS = 15

_expected_by = 0.0


def expect_workers() -> None:
    """Note that this process has just started its workers, which need a while to report."""
    global _expected_by
    _expected_by = time.time() + SILENT_SECONDS


def list_overdue_lanes() -> list[Lane]:
    """Return the silent lanes that are worth a notice."""
    return list_silent_lanes() if time.time() >= _expected_by else []


def list_silent_lanes() -> list[Lane]:
    """Return the lanes from which no worker has taken jobs, or been ready to, of late."""
    since = time.time() - SILENT_SECONDS
    return [lane for lane in Lane if not (path := _locate(lane)).exists() or path.stat().st_mtime < since]


def record_alive(lanes: Sequence[str]) -> None:
    for path in map(_locate, lanes):
        path.parent.mkdir(exist_ok=True)
        path.touch()


def keep_recording(lanes: Sequence[str], reach_broker: Callable[[], None], stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            reach_broker()
            record_alive(lanes)
        except Exception as error:  # Each broker has errors of its own, and the thread must outlive them all.
            logger.warning("The worker cannot record that it is ready: %s", error)
        stop.wait(PULSE_SECONDS)


def _locate(lane: str) -> Path:
    return Path(settings.HOME, "workers", lane)
