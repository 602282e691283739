"""Adds this version's home folder and backup to `releases/`: `python -m tests.backups.make_release`.

The work is scripted, on the invented samples. Files of an earlier version are never made again.
"""

import json
import os
import shutil
import sqlite3
import sys
import tarfile
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.backups.visiting import PASSWORD, Visitor, start_site
from tests.installation import ROOT, SAMPLE

NEWS, LINKS = "harbour-news", "harbour-links"


def work():
    """Fill the installation through its pages and API, and return what it must go on answering."""
    from kbpassess.accounts.credentials import issue_token
    from kbpassess.cli.demo_team import simulate_team
    from kbpassess.evaluations.creation import create_evaluation
    from kbpassess.evaluations.people import set_role
    from kbpassess.releases.freezing import make_release
    from tests.cast import Person

    news, links = create_evaluation(name=NEWS), create_evaluation(name=LINKS)
    people = [Person(f"demo-{role}", news, role.removesuffix("-2")) for role in ("admin", "assessor", "assessor-2")]
    admin = people[0]
    admin.user.set_password(PASSWORD)
    admin.user.save()
    admin.client.force_login(admin.user, "django.contrib.auth.backends.ModelBackend")
    token = issue_token(admin.user, "fixture")
    visitor = Visitor(token)

    admin.upload(read_sample(NEWS, "queries.xml", "docs.sgm", "slots.txt", "known.tsv", "runs/birch_*"))
    admin.upload({"key.tsv": SAMPLE.with_name("first-judgments.tsv").read_bytes()})
    news.actions.update(user=None)  # As if a command had imported the key, or the team would not start.
    news.refresh_from_db()
    simulate_team(news, SAMPLE)
    assert news.actions.exclude(user=None).count() > 50
    visitor.finish_jobs()
    release = make_release(news.members.get(user=admin.user), name="v1", accept_disagreements=True)

    set_role(evaluation=links, user=admin.user, role="admin")
    admin.evaluation = links
    admin.upload(read_sample(LINKS, "queries.xml", "docs.sgm", "kb/*", "runs/alder_1.tsv"))
    visitor.finish_jobs()
    gold = dict(line.split("\t")[:2] for line in SAMPLE.with_name(LINKS).joinpath("links.tab").read_text().splitlines())
    for _ in range(20):
        mention = visitor.post(LINKS, "next/")
        visitor.post(LINKS, "judgments/", item=mention["id"], link=gold[mention["query"]])
    visitor.finish_jobs()
    for verdict in ("same", "different"):
        visitor.post(LINKS, "actions/", type="answer", item=visitor.post(LINKS, "pairs/next/")["id"], verdict=verdict)
    visitor.finish_jobs()

    files = {
        NEWS: ["export/key.tsv", "export/slots.txt", "export/history.jsonl", f"releases/{release.pk}/key.tsv"],
        LINKS: ["export/links.tab", "export/history.jsonl"],
    }
    downloads = {name: {path: visitor.download(name, path) for path in paths} for name, paths in files.items()}
    # The session would expire, and only it shows that the secret key came along.
    admin.client.session.model.objects.update(expire_date="2200-01-01T00:00Z")
    return {"user": "demo-admin", "token": token, "session": admin.client.session.session_key, "downloads": downloads}


def read_sample(name, *patterns):
    folder = SAMPLE.with_name(name)
    return {str(path.relative_to(folder)): path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


def pack(home, target):
    def make_anonymous(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with closing(sqlite3.connect(home / "kbpassess.sqlite3")) as database:
        database.execute("VACUUM")
    for path in filter(Path.is_file, home.rglob("*")):
        assert not any(os.fsencode(folder) in path.read_bytes() for folder in (home, ROOT)), f"{path} names a path."
    with tarfile.open(target, "w:xz") as archive:
        archive.add(home, "home", filter=make_anonymous)


def main(target):
    if target.exists():
        sys.exit(f"{target} exists. Raise the version in pyproject.toml first.")
    with tempfile.TemporaryDirectory() as scratch:
        home, made = Path(scratch, "home").resolve(), Path(scratch, "made")
        os.environ |= {"KBPASSESS_HOME": str(home), "DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        start_site()
        from django.db import connection

        from kbpassess.backups.saving import save_backup

        expected = work()
        save_backup(made / "backup.zip", lambda share, step: None, sys.exit)
        connection.close()
        pack(home, made / "home.tar.xz")
        made.joinpath("expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        shutil.copytree(made, target, copy_function=shutil.copyfile)


if __name__ == "__main__":
    version = tomllib.loads(ROOT.joinpath("pyproject.toml").read_text())["project"]["version"]
    main(Path(__file__).with_name("releases") / version)
