"""The Celery application. Its one task runs whichever job the message names."""

import os
import sqlite3
import threading
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from celery import Celery, bootsteps
from celery.signals import worker_ready
from kombu import Queue
from kombu.transport import sqlalchemy

from kbpassess.home import hold_home_lock
from kbpassess.jobs.kinds import Lane
from kbpassess.jobs.workers import keep_recording

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpassess.settings")

app = Celery("kbpassess")
app.config_from_object("django.conf:settings", namespace="CELERY")

# This transport rejects polling_interval as an option, and its default adds a second to every refit.
sqlalchemy.Transport.polling_interval = 0.25


def prepare_broker() -> None:
    """Set the SQLite broker up before several processes race to, and make it forget messages once they are read."""
    url = urlsplit(app.conf.broker_url)
    if url.scheme != "sqla+sqlite":
        return
    with hold_home_lock(), app.connection_for_write() as connection:
        for lane in Lane:
            Queue(lane.value, channel=connection.default_channel).declare()
        with closing(sqlite3.connect(url.path[1:], timeout=30)) as broker:
            broker.execute("PRAGMA journal_mode=WAL")
            broker.execute(
                "CREATE TRIGGER IF NOT EXISTS forget AFTER UPDATE OF visible ON kombu_message"
                " BEGIN DELETE FROM kombu_message WHERE id = new.id; END"
            )


@app.task(name="kbpassess.run_job")
def run_job_task(job_id: int) -> None:
    from kbpassess.jobs.runner import run_job

    run_job(job_id, outlast=True)


def _reach_broker() -> None:
    """Celery may notice that Redis was away only once it is back."""
    with app.connection_for_read() as connection:
        connection.connect()


class _Pulse(bootsteps.StartStopStep):
    """Celery starts this step whenever the worker has reached the broker, and stops it when the connection is lost."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _stopped = threading.Event()

    def start(self, parent: Any) -> None:
        self._stopped = threading.Event()
        lanes = [queue.name for queue in parent.task_consumer.queues]
        arguments = (lanes, _reach_broker, self._stopped)
        threading.Thread(target=keep_recording, args=arguments, name="pulse", daemon=True).start()

    def stop(self, parent: Any) -> None:
        self._stopped.set()


app.steps["consumer"].add(_Pulse)


@worker_ready.connect
def _watch_jobs(**_: object) -> None:
    from kbpassess.bases.opening import request_missing_indexes
    from kbpassess.jobs.dispatcher import start_dispatcher

    start_dispatcher()
    request_missing_indexes()
