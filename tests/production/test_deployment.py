"""The processes of docs/deploying.md, each with a witness that records the hosts that it looks up or connects to."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import requests

from kbpassess.environment import LOOPBACK
from tests import quill
from tests.installation import wait_for

WITNESS = """
import os, sys

def record(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    with open(os.environ["HOSTS_FILE"], "a") as file:
        print(host, file=file)

sys.addaudithook(record)
"""


def test_gunicorn_and_a_worker_for_each_lane_do_the_work_log_json_and_call_no_other_host(installation, tmp_path):
    hosts, environment = tmp_path / "hosts", installation.environment
    (tmp_path / "sitecustomize.py").write_text(WITNESS)
    environment["PYTHONPATH"] += f"{os.pathsep}{tmp_path}"
    environment |= {"HOSTS_FILE": str(hosts), "KBPASSESS_LOG_LEVEL": "info"}

    gunicorn = ["gunicorn", "-c", "python:kbpassess.gunicorn", f"--bind=127.0.0.1:{installation.port}"]
    with installation.log.open("a") as log:
        server = subprocess.Popen([sys.executable, "-m", *gunicorn], env=environment, stdout=log, stderr=log)
    installation.processes.append(server)
    for lane in ["long", "quick"]:
        installation.start("worker", "--lane", lane)
    invitation = installation.run("invite").stdout.partition("/join/")[2].strip()
    wait_for(installation.is_healthy)

    browser, password = requests.Session(), "a long test password"

    def post(path, **parts):
        headers = {"X-CSRFToken": browser.cookies["kbpassess_csrf"]}
        reply = browser.post(installation.url + path, headers=headers, timeout=60, **parts)
        assert reply.ok, reply.text
        return reply

    def read_lines():
        return [json.loads(line) for line in installation.log.read_text().split("\n")[:-1]]

    assert browser.get(f"{installation.url}/join/{invitation}").ok
    post(f"/join/{invitation}", data={"username": "ada", "password1": password, "password2": password})
    post("/new/", data={"name": "quill"})
    files = [("files", ("file", content)) for content in quill.FILES.values()]
    post("/e/quill/files/upload/", files=files, data={"paths": "\n".join(quill.FILES)})
    wait_for(lambda: any((line.get("kind"), line.get("state")) == ("rank", "done") for line in read_lines()))
    assert "Maren" in post("/api/v1/evaluations/quill/next/").text
    assert browser.get(f"{installation.url}/static/css/base.css").ok
    wait_for(lambda: installation.run("doctor", check=False).returncode == 0)

    assert {"/join/***", "/new/"} <= {line.get("path") for line in read_lines()}
    for secret in [invitation.strip("/"), password, browser.cookies["kbpassess_session"], "Maren"]:
        assert secret not in installation.log.read_text()

    # One call that is known to happen, lest a broken witness pass for silence.
    probe = f"import urllib.request as r; r.urlopen('{installation.url}/healthz')"
    subprocess.run([sys.executable, "-c", probe], env=environment, check=True)
    services = {urlsplit(environment.get(name, "")).hostname for name in ["DATABASE_URL", "CELERY_BROKER_URL"]}
    assert {"127.0.0.1"} <= set(hosts.read_text().split()) <= {*LOOPBACK, *services}
