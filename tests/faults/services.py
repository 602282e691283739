"""A disk, a PostgreSQL and a Redis that belong to these tests alone, and may therefore be broken."""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis

from tests.installation import find_free_port, wait_for


class Disk:
    """A small file system where one can be mounted, and otherwise a plain folder."""

    def __init__(self, path):
        self.path = path
        path.mkdir()
        command = ["mount", "-t", "tmpfs", "-o", "size=256m,mode=1777", "tmpfs", path]
        self.is_mounted = bool(shutil.which("mount")) and subprocess.run(command, capture_output=True).returncode == 0
        path.chmod(0o1777)

    def require(self):
        if not self.is_mounted:
            pytest.skip("A small disk cannot be made here: mounting a tmpfs needs root on Linux.")

    @contextmanager
    def filled(self):
        assert self.path.is_mount()
        ballast = self.path / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, match=str(errno.ENOSPC)):  # noqa: PT012
                while True:
                    file.write(bytes(2**20))
            yield
        finally:
            ballast.unlink()

    def close(self):
        if self.is_mounted:
            subprocess.run(["umount", "--lazy", self.path], check=True)


class Postgres:
    """Its tables are on the small disk. Its log is not, as is advised: without room for that it shuts down."""

    def __init__(self, folder, disk):
        self._data, self._own, self._port = disk.path / "postgres", folder / "postgres", find_free_port()
        self._user = "nobody" if os.getuid() == 0 else None  # It refuses to run as root.
        self._own.mkdir()
        shutil.chown(self._own, self._user or os.getuid())
        self.url = f"postgres://tester@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync", "-X", self._own / "wal")

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c autovacuum=off"
        self._run("pg_ctl", "start", "--wait", "-l", self._own / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
        if not found:
            pytest.skip("PostgreSQL's server programs are not installed.")
        command = [found, "-D", self._data, *arguments]
        result = subprocess.run(command, user=self._user, cwd=self._own, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


class Redis:
    """It saves nothing, so a crash loses every message."""

    def __init__(self, folder):
        if not shutil.which("redis-server"):
            pytest.skip("redis-server is not installed.")
        self._folder, self._port = folder, find_free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def crash(self):
        self._process.kill()
        self._process.wait()

    def count_messages(self):
        with redis.Redis.from_url(self.url) as client:
            return sum(client.llen(key) for key in client.scan_iter(_type="list"))

    def _answers(self):
        try:
            with redis.Redis(host="127.0.0.1", port=self._port, retry=None) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def stopped(service):
    service.crash()
    try:
        yield
    finally:
        service.start()
