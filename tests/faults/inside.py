"""What runs inside the installation's processes: the real commands, with short delays and a gate.

A test writes a pattern into the file `gate`. The first thread to do something that matches it renames that file to
`held`, and stands still until it is removed. So a fault lands in the very step that a test names, on any machine.
"""

import json
import os
import re
import sys
import time
from datetime import timedelta
from pathlib import Path

PRELOADED = [
    *("celery.apps.worker", "django.core.management", "django.db.migrations.executor", "django.forms", "psycopg"),
    *("kombu.transport.redis", "kombu.transport.sqlalchemy", "pytest", "waitress"),
    *("kbpassess.formats.folder", "linking.chunks", "sklearn.linear_model", "validation.live.strategy"),
]
"""Loaded once and forked, so that a restart is quick. None of them reads the settings."""


def enter(environment, folder, function, *arguments):
    os.environ.clear()
    os.environ.update(environment)
    with (folder / "log").open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    function(folder, *arguments)


def run_command(folder, *arguments):
    import django

    from kbpassess.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "kbpassess.settings"
    django.setup()
    _shorten_delays()
    _watch(lambda event: _pass_gate(folder, f"{arguments[0]}: {event}"))
    main(list(map(str, arguments)))


def make_admin(folder, names):
    """Create empty evaluations, and write down the token and the session of their admin."""
    from kbpassess.cli.database import open_database

    open_database()
    from django.test import Client

    from kbpassess.accounts.credentials import ensure_user, issue_token
    from kbpassess.evaluations.creation import create_evaluation
    from kbpassess.evaluations.people import set_role

    admin, client = ensure_user("ada"), Client()
    for name in names:
        set_role(evaluation=create_evaluation(name=name), user=admin, role="admin")
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    (folder / "admin.json").write_text(json.dumps([issue_token(admin), client.session.session_key]))


def _shorten_delays():
    from kbpassess.jobs import dispatcher, runner, workers

    dispatcher.SWEEP_SECONDS = runner.HEARTBEAT_SECONDS = workers.PULSE_SECONDS = 0.2
    dispatcher.DEAD_AFTER = dispatcher.RESEND_AFTER = timedelta(seconds=1)
    workers.SILENT_SECONDS = 1
    dispatcher.MAX_LOSSES = 1000  # On a loaded machine a living worker can be silent for a second.
    os.nice = lambda _: 0  # And for much longer if it gave way to everything else.


def _watch(notice):
    """Tell of each statement once it has run, each file about to be opened, and each piece of a download once sent."""
    from django.db.backends.signals import connection_created
    from django.http import StreamingHttpResponse

    def execute(proceed, sql, *rest):
        result = proceed(sql, *rest)
        notice(sql)
        return result

    def connect(connection, **_):
        connection.execute_wrappers[:] = [execute]

    def stream(response):
        for piece in response.streaming_content:
            yield piece
            notice("SENT")

    def audit(event, arguments):
        if event == "open" and re.search(r"\.draft$|/\.scratch-", str(arguments[0])):
            notice(f"OPEN {arguments[0]}")

    connection_created.connect(connect, weak=False)
    StreamingHttpResponse.__iter__ = stream
    sys.addaudithook(audit)


def _pass_gate(folder: Path, event):
    try:
        if not re.match((folder / "gate").read_text(), event, re.DOTALL):
            return
        (folder / "gate").rename(folder / "held")
    except FileNotFoundError:
        return
    while (folder / "held").exists():
        time.sleep(0.02)
