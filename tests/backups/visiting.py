"""Uses the installation that the environment names, in a process of its own: `python -m ... EXPECTED.json`."""

import json
import sys
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.test import Client

from kbpassess.cli.database import open_database

PASSWORD = "the fixture's password"
PAGES = {
    "harbour-news": ["", "judge/", "kits/", "files/", "pool/", "people/", "releases/", "dashboard/", "adjudication/"],
    "harbour-links": ["", "review/", "review/history/", "links/", "clusters/"],
}


def start_site():
    open_database()
    settings.ALLOWED_HOSTS.append("testserver")


class Visitor:
    def __init__(self, token):
        self.client = Client(headers={"Authorization": f"Token {token}"})

    def download(self, name, path):
        reply = self.client.get(f"/api/v1/evaluations/{name}/{path}")
        assert reply.status_code == 200, (path, reply.getvalue())
        return reply.getvalue().decode().splitlines()

    def post(self, name, path, **fields):
        body = {"request_id": str(uuid4()), **fields}
        reply = self.client.post(f"/api/v1/evaluations/{name}/{path}", body, "application/json")
        assert reply.status_code == (201 if fields else 200), (path, reply.status_code, reply.content)
        return reply.json()

    def finish_jobs(self):
        from kbpassess.jobs.models import Job
        from kbpassess.jobs.runner import run_jobs_here

        while job := Job.objects.filter(state__in=Job.UNFINISHED).first():
            run_jobs_here(job.evaluation)
        assert not list(Job.objects.filter(state=Job.State.FAILED).values_list("error"))


def check_intact(expected):
    from kbpassess.bases.opening import request_missing_indexes
    from kbpassess.uploads.models import Upload

    visitor = Visitor(expected["token"])
    request_missing_indexes()  # As a worker does when it starts.
    visitor.finish_jobs()
    for name, files in expected["downloads"].items():
        for path, lines in files.items():
            assert visitor.download(name, path) == lines, f"{path} of {name} has changed."
    uploaded = [path for upload in Upload.objects.all() for path in settings.HOME.joinpath(upload.path).rglob("*")]
    assert {"queries.xml", "docs.sgm", "key.tsv", "birch_1.tsv"} <= {path.name for path in uploaded}

    browser = Client()
    browser.cookies[settings.SESSION_COOKIE_NAME] = expected["session"]
    for name, pages in PAGES.items():
        for page in pages:
            assert browser.get(f"/e/{name}/{page}").status_code == 200, (name, page)
    assert Client().post("/accounts/login/", {"username": expected["user"], "password": PASSWORD}).url == "/"

    for name, answer in {"harbour-news": {"verdict": "wrong"}, "harbour-links": {"link": "NIL"}}.items():
        visitor.post(name, "judgments/", item=visitor.post(name, "next/")["id"], **answer)
        history = "export/history.jsonl"
        assert len(visitor.download(name, history)) > len(expected["downloads"][name][history])
    visitor.finish_jobs()


if __name__ == "__main__":
    start_site()
    check_intact(json.loads(Path(sys.argv[1]).read_text()))
