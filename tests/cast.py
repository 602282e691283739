"""People who use the site as a browser or a script does."""

import re
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from kbpassess.accounts.credentials import issue_token
from kbpassess.accounts.models import User
from kbpassess.jobs.runner import run_jobs_here
from kbpassess.reports.key import stream_key

PASSWORD = "a long test password"


def finish_jobs(evaluation):
    run_jobs_here(evaluation)
    run_jobs_here(evaluation)  # The ranking that the first jobs asked for.


def read_key(evaluation):
    """Return each judged filler's verdict and class, as they would be exported."""
    return {row.response.filler: (row.verdict, row.eclass) for row in stream_key(evaluation)}


class Person:
    def __init__(self, name, evaluation=None, role=None):
        self.user = User.objects.create_user(name, password=PASSWORD)
        self.evaluation = evaluation
        self.member = evaluation and evaluation.members.create(user=self.user, role=role)
        self.client = Client()
        self.client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def url(self, route, *arguments):
        return reverse(route, args=[self.evaluation.name, *arguments])

    def read(self, route, *arguments, **query):
        reply = self.client.get(self.url(route, *arguments), query)
        assert reply.status_code == 200
        return reply

    def post(self, route, *arguments, **fields):
        return self.client.post(self.url(route, *arguments), fields, follow=True)

    def download(self, file="key.tsv"):
        return self.read("download", file).getvalue().decode()

    def take_link(self, route, *arguments, **fields):
        """Return the path of the link that the people page offers after a form, if it offers one."""
        link = self.post(route, *arguments, **fields).context.get("link")
        return link and re.sub("^http://testserver", "", link["url"])

    def upload(self, files, *, finish=True, confirm=True, **fields):
        contents = [SimpleUploadedFile("file", c.encode() if isinstance(c, str) else c) for c in files.values()]
        reply = self.client.post(self.url("upload-files"), {"files": contents, "paths": "\n".join(files), **fields})
        assert reply.status_code == 302
        if finish:
            finish_jobs(self.evaluation)
            if confirm and (waiting := self.evaluation.uploads.latest("pk")).state == "preview":
                self.post("map-columns", waiting.pk)
                finish_jobs(self.evaluation)
        return self.evaluation.uploads.latest("pk")

    def call(self, route, body=None):
        headers = {"Authorization": f"Token {issue_token(self.user)}"}
        return Client().post(self.url(route), body, "application/json", headers=headers)

    def sync(self, *actions, **asked):
        body = {"user": self.user.pk, "actions": actions, **asked}
        reply = self.client.post(self.url("sync"), body, "application/json")
        assert reply.status_code == 200, reply.content
        return reply.json()

    def deal(self, *in_hand):
        return self.sync(cards=in_hand)["held"]

    def attempt(self, kind, **fields):
        """Send an action as a page does; return why it was refused, or nothing."""
        if "eclass" in fields:
            fields["class"] = fields.pop("eclass")
        refusals = self.sync({"type": kind, "request_id": str(uuid4()), **fields})["refusals"]
        return "".join(refusal["message"] for refusal in refusals)

    def act(self, kind, **fields):
        """Send an action that must succeed; return its id."""
        request_id = str(uuid4())
        assert self.attempt(kind, request_id=request_id, **fields) == ""
        return request_id

    def judge(self, item, verdict="correct", **fields):
        return self.act("judge", item=item, verdict=verdict, **fields)
