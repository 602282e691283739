"""A whole installation in processes of its own: commands, web server and workers, as an operator runs them."""

import atexit
import fcntl
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "kbpassess" / "sample" / "harbour-news"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Timed out waiting."
        time.sleep(0.05)
    return result


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Installation:
    def __init__(self, home, environment):
        self.home = home
        self.environment = {**os.environ, "KBPASSESS_HOME": str(home), "PYTHONPATH": str(ROOT), **environment}
        del self.environment["DJANGO_SETTINGS_MODULE"]
        self.log = home.with_name(f"{home.name}.log")
        self.processes = []
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments, check=True):
        command = [sys.executable, "-m", "kbpassess", *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120)
        assert not check or result.returncode == 0, result.stderr
        return result

    def start(self, *arguments):
        with self.log.open("a") as log:
            fcntl.flock(log, fcntl.LOCK_SH)  # Held until the process and all its children have ended.
            command = [sys.executable, "-m", "kbpassess", *map(str, arguments)]
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))
        return self.processes[-1]

    def serve(self, *arguments):
        """Start `serve`, or the command given, and return its process once it answers."""
        process = self.start(*(arguments or ["serve"]), "--port", self.port)
        wait_for(lambda: process.poll() is not None or self.is_healthy())
        assert process.poll() is None, self.log.read_text()
        return process

    def is_healthy(self):
        try:
            with urllib.request.urlopen(f"{self.url}/healthz", timeout=2) as response:
                return response.status == 200
        except OSError:
            return False

    def has_processes(self):
        with self.log.open() as log:
            try:
                fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def find_in_log(self, pattern):
        return re.findall(pattern, self.log.read_text())

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGINT if "worker" not in process.args else signal.SIGKILL)
            process.wait(30)


@contextmanager
def install(folder):
    """Yield an empty installation, on a database of its own wherever DATABASE_URL points."""
    migrated = _migrate_once()
    with _make_database(template=migrated) as environment:
        installation = Installation(folder / "home", environment)
        if not environment:
            installation.home.mkdir(mode=0o700, parents=True)
            for file in migrated.home.glob("kbpassess.sqlite3*"):
                shutil.copy(file, installation.home)
        try:
            yield installation
        finally:
            installation.stop()


@cache
def _migrate_once():
    """Return an installation whose database the others copy, which is much quicker than migrating each."""
    kept = ExitStack()
    atexit.register(kept.close)
    folder = Path(kept.enter_context(TemporaryDirectory(prefix="kbpassess-migrated-")))
    migrated = Installation(folder / "home", kept.enter_context(_make_database()))
    script = "from kbpassess.cli.database import open_database; open_database()"
    subprocess.run([sys.executable, "-c", script], env=migrated.environment, check=True, timeout=120)
    return migrated


@contextmanager
def _make_database(template=None):
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield {}
        return
    name = f"test_kbpassess_{uuid4().hex}"
    parts = urlsplit(url)
    source = urlsplit(template.environment["DATABASE_URL"]).path[1:] if template else "template1"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
        try:
            yield {"DATABASE_URL": f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
