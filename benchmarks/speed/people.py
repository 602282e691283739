"""Prints a token and a session for an admin and each assessor. One `./run user` for each would take a minute."""

import json

from benchmarks.speed.client import NAME, Person
from kbpassess.cli.database import find_evaluation, open_database

ASSESSORS = 50


def enrol(name: str, role: str) -> Person:
    from django.test import Client

    from kbpassess.accounts.credentials import ensure_user, issue_token
    from kbpassess.evaluations.people import set_role

    user, browser = ensure_user(name), Client()
    set_role(evaluation=find_evaluation(NAME), user=user, role=role)
    browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return Person(user.pk, issue_token(user), str(browser.session.session_key))


if __name__ == "__main__":
    open_database()
    print(json.dumps([enrol("admin", "admin"), *(enrol(f"assessor{n}", "assessor") for n in range(ASSESSORS))]))
