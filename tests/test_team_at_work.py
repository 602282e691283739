"""Eight simulated assessors work one pool at once, through the API of a real server."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen
from uuid import uuid4

from kbpassess.work.decisions import draw_lot
from tests import quill
from tests.installation import ROOT, wait_for

SEED, DOUBLE_SHARE, CHECK_RATE = 7, 50, 40
PERCENT_RIGHT = {f"careful-{percent}": percent for percent in (100, 98, 96, 94, 92, 90, 88)} | {"careless": 40}

FILLERS = [f"Child {number}" for number in range(10)]
TRUTH = {(f"Q{query}", filler): (query + n) % 2 == 0 for query in range(16) for n, filler in enumerate(FILLERS)}
KNOWN = set(list(TRUTH)[:40])

# One process for all of this, since each command would take a second to start.
ENROL = f"""
import json, sys
from kbpassess.accounts.credentials import ensure_user, issue_token
from kbpassess.evaluations.models import Evaluation
from kbpassess.evaluations.people import set_role
Evaluation.objects.update(seed={SEED})
users = [ensure_user(name) for name in {["admin", *PERCENT_RIGHT]}]
for user in users:
    set_role(evaluation=Evaluation.objects.get(), user=user, role="admin" if user is users[0] else "assessor")
json.dump({{user.username: issue_token(user) for user in users}}, sys.stdout)
"""


def write_pool(folder):
    cited = {filler: quill.provenance("Zed").replace("Zed", filler) for filler in FILLERS}
    key = (
        f"1\t{query}:per:children\t{cited[filler]}\t" + (f"C\tC\tC\tC\t{n}" if is_right else "W\tW\tW\tW\t0")
        for n, ((query, filler), is_right) in enumerate(TRUTH.items(), 1)
        if (query, filler) in KNOWN
    )
    run = (f"{query}\tper:children\tkestrel_1\t{cited[filler]}\t0.5" for query, filler in TRUTH)
    (folder / "runs").mkdir(parents=True)
    for name, lines in {"docs.sgm": [quill.TEXT], "runs/kestrel_1": run, "key.tsv": key}.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
    return folder


class Caller:
    def __init__(self, installation, token):
        self.url = f"{installation.url}/api/v1/evaluations/team/"
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        request = Request(self.url + path, body and json.dumps(body).encode(), self.headers, method=method)
        with urlopen(request, timeout=60) as reply:
            return json.loads(reply.read() or "null")


class Assessor(Caller):
    """Errs at even intervals, on checks and on other items alike, so that no order of events changes their accuracy."""

    def __init__(self, installation, token, percent_right):
        super().__init__(installation, token)
        self.percent_wrong = 100 - percent_right
        self.dealt = {True: [], False: []}

    def judge_next(self):
        if not (item := self.call("POST", "next/")):
            return False
        claim = item["query"], item["filler"]
        alike = self.dealt[claim in KNOWN]
        alike.append(item["id"])
        errs = len(alike) * self.percent_wrong % 100 < self.percent_wrong
        verdict = "correct" if TRUTH[claim] != errs else "wrong"
        self.call("POST", "judgments/", {"item": item["id"], "verdict": verdict, "request_id": str(uuid4())})
        return True


def enrol(installation):
    command = [sys.executable, ROOT / "manage.py", "shell", "--verbosity=0", "--command", ENROL]
    return json.loads(subprocess.check_output(command, env=installation.environment, timeout=60))


def read_dashboard(admin):
    latest = admin.call("GET", "dashboard/")
    return not latest["is_updating"] and latest["dashboard"]


def test_no_item_is_dealt_twice_by_accident_and_the_careless_one_stands_out(installation, tmp_path):
    installation.run("import", "team", write_pool(tmp_path / "pool"))
    tokens = enrol(installation)
    installation.serve()
    admin = Caller(installation, tokens["admin"])
    admin.call("POST", "checks/pick/", {"count": len(KNOWN)})
    admin.call("PATCH", "checks/plan/", {"double_share": DOUBLE_SHARE, "check_rate": CHECK_RATE})
    team = {name: Assessor(installation, tokens[name], percent) for name, percent in PERCENT_RIGHT.items()}

    # In rounds, so that all eight ask at the same instant and nobody is starved of work.
    with ThreadPoolExecutor(len(team)) as threads:
        while sum(threads.map(Assessor.judge_next, team.values())):
            pass

    judges = defaultdict(list)
    for name, assessor in team.items():
        assert max(Counter(assessor.dealt[True] + assessor.dealt[False]).values()) == 1
        for item in assessor.dealt[False]:
            judges[item].append(name)
    planned = {item: 2 if draw_lot(SEED, item) < DOUBLE_SHARE else 1 for item in judges}
    assert len(planned) == len(TRUTH) - len(KNOWN)
    assert {item: len(names) for item, names in judges.items()} == planned

    dashboard = wait_for(lambda: read_dashboard(admin))
    figures = dashboard["figures"]
    assert [person["name"] for person in figures["assessors"] if person["is_singled_out"]] == ["careless"]
    assert figures["agreement"]["items"] == Counter(planned.values())[2] > 0
    assert dashboard["to_finish"]["verdicts"] == 0
    assert not installation.find_in_log("Traceback")
