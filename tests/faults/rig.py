"""An installation whose processes can be held in a chosen step and killed, and its admin's view of an evaluation."""

import io
import json
import multiprocessing
import sqlite3
import zipfile
from contextlib import closing
from functools import cache
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

import psycopg

from tests.faults import inside
from tests.installation import SAMPLE, Installation, wait_for

LINKS = SAMPLE.with_name("harbour-links")

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(inside.PRELOADED)


class Rig:
    def __init__(self, folder, disk, postgres, redis):
        self.folder, self.disk, self.postgres, self.redis = folder, disk, postgres, redis
        urls = {"DATABASE_URL": postgres.url if postgres else "", "CELERY_BROKER_URL": redis.url if redis else ""}
        self.installation = Installation(disk.path / "home", urls)
        self.home, self.processes = self.installation.home, {}
        self._unused = [f"trial-{number}" for number in range(30)]
        assert self._finish(self._fork(inside.make_admin, self._unused)) == 0, self.read_log()
        self.token, self.session = json.loads((folder / "admin.json").read_text())

    def open_evaluation(self):
        return Evaluation(self, self._unused.pop())

    def start(self, *commands):
        """Start those of `serve` and `worker` that are not running."""
        for command in set(commands) - set(self.processes):
            options = ["--no-workers", "--port", self.installation.port] if command == "serve" else []
            self.launch(command, *options)
        if "serve" in commands:
            wait_for(lambda: not self.processes["serve"].is_alive() or self.installation.is_healthy())
        assert all(process.is_alive() for process in self.processes.values()), self.read_log()

    def launch(self, command, *arguments):
        self.processes[command] = self._fork(inside.run_command, command, *arguments)

    def run(self, command, *arguments):
        return self._finish(self._fork(inside.run_command, command, *arguments))

    def kill(self, *commands):
        for command in commands:
            process = self.processes.pop(command)
            assert process.is_alive(), f"{command} had died by itself."
            process.kill()
            process.join()

    def close(self):
        for process in self.processes.values():
            process.kill()
            process.join()
        self.processes.clear()

    def hold_at(self, pattern):
        (self.folder / "pattern").write_text(pattern)
        (self.folder / "pattern").rename(self.folder / "gate")

    def wait_until_held(self):
        wait_for((self.folder / "held").exists)

    def release(self):
        for name in ("gate", "held"):
            (self.folder / name).unlink(missing_ok=True)

    def query(self, sql):
        if self.postgres:
            connection = psycopg.connect(self.postgres.url)
        else:
            connection = sqlite3.connect(self.home / "kbpassess.sqlite3", timeout=60)
        with closing(connection):
            return connection.execute(sql).fetchall()

    def empty_sqlite_log(self):
        """Give back the room that earlier tests left in it, so that the next write needs the disk."""
        if not self.postgres:
            wait_for(lambda: self.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)

    def read_log(self):
        return (self.folder / "log").read_text()

    def _fork(self, *call):
        process = _forks.Process(target=inside.enter, args=(self.installation.environment, self.folder, *call))
        process.start()
        return process

    def _finish(self, process):
        process.join(120)
        process.kill()
        return process.exitcode


class Evaluation:
    def __init__(self, rig, name):
        self.rig, self.name, self.acknowledged = rig, name, {}
        self._ours = f"evaluation_id = (SELECT id FROM evaluations_evaluation WHERE name = '{name}')"

    def open(self, path, body=None, content_type="application/json"):
        headers = {"Authorization": f"Token {self.rig.token}", "Content-Type": content_type}
        url = f"{self.rig.installation.url}/api/v1/evaluations/{self.name}/{path}"
        return _send(Request(url, json.dumps(body).encode() if isinstance(body, dict) else body, headers))

    def call(self, *request):
        with self.open(*request) as reply:
            return reply.status, json.loads(reply.read() or "null")

    def get(self, path):
        status, content = self.call(path)
        assert status == 200, content
        return content

    def download(self, file):
        with self.open(f"export/{file}") as reply:
            assert reply.status == 200
            return reply.read().decode()

    def read_page(self, path=""):
        url = f"{self.rig.installation.url}/e/{self.name}/{path}"
        with _send(Request(url, headers={"Cookie": f"kbpassess_session={self.rig.session}"})) as reply:
            return reply.status, reply.read().decode()

    def upload(self, folder=SAMPLE):
        part = "--edge-of-a-part\r\nContent-Disposition: form-data; name="
        head = f'{part}"without_key"\r\n\r\ntrue\r\n{part}"files"; filename="files.zip"\r\n\r\n'
        body = head.encode() + _zip(folder) + b"\r\n--edge-of-a-part--\r\n"
        return self.call("uploads/", body, "multipart/form-data; boundary=edge-of-a-part")

    def load(self, folder=SAMPLE):
        assert self.upload(folder)[0] == 202
        self.wait_for_jobs()
        return self

    def prepare_verdict(self):
        status, item = self.call("next/", {})
        assert status == 200, item
        return {"item": item["id"], "verdict": "wrong", "request_id": str(uuid4())}

    def send_verdict(self, verdict):
        status, content = self.call("judgments/", verdict)
        if status < 300:
            self.acknowledged[verdict["request_id"]] = verdict["item"]
        return status, content

    def judge(self):
        verdict = self.prepare_verdict()
        assert self.send_verdict(verdict)[0] == 201
        return verdict["item"]

    def check_verdicts(self):
        """Exactly the acknowledged verdicts are stored, once each, and count."""
        rows = map(json.loads, self.download("history.jsonl").splitlines())
        assert sorted(row["action_id"] for row in rows if row["aspect"] == "verdict") == sorted(self.acknowledged)
        assert self.get("pool/tally/")["wrong"] == len(self.acknowledged)

    def select(self, columns, table, rest=""):
        return self.rig.query(f"SELECT {columns} FROM {table} WHERE {self._ours} {rest}")

    def list_jobs(self, *states):
        return [kind for kind, state in self.select("kind, state", "jobs_job") if state in states]

    def wait_for_jobs(self):
        wait_for(lambda: not self.list_jobs("queued", "running"))
        assert self.list_jobs("failed", "cancelled") == []

    def describe_import(self):
        """Return what the admin sees of the files, and the rows behind that, hidden ones included."""
        runs = [(run["name"], run["size"]) for run in self.get("runs/")["results"]]
        stored = [self.select("count(*)", table) for table in ("pool_run", "evaluations_document", "work_task")]
        return runs, self.get("pool/tally/"), self.get("queries/")["count"], stored

    def list_queue(self, column="key"):
        rest = "AND kind = 'response' AND active AND verdict = '' ORDER BY position, id"
        return [value for (value,) in self.select(column, "work_task", rest)]


def _send(request):
    try:
        return urlopen(request, timeout=90)
    except HTTPError as reply:
        return reply


@cache
def _zip(folder):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()
