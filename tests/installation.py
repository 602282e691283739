"""A whole installation in processes of its own: commands, web server and workers, as an operator runs them."""

import fcntl
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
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


class Installation:
    def __init__(self, home, environment):
        self.home = home
        self.environment = {**os.environ, "KBPASSESS_HOME": str(home), "PYTHONPATH": str(ROOT), **environment}
        del self.environment["DJANGO_SETTINGS_MODULE"]
        self.log = home.with_name(f"{home.name}.log")
        self.processes = []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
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
    with _make_database() as environment:
        installation = Installation(folder / "home", environment)
        try:
            yield installation
        finally:
            installation.stop()


@contextmanager
def _make_database():
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield {}
        return
    name = f"test_kbpassess_{uuid4().hex}"
    parts = urlsplit(url)
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
