"""No page or call makes more queries as its lists grow. Every route of the table is read, so a new one is covered."""

from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from kbpassess.accounts.credentials import issue_token
from kbpassess.evaluations.creation import create_evaluation
from kbpassess.evaluations.guidelines import revise_guidelines
from kbpassess.evaluations.people import invite
from kbpassess.jobs.queue import request_job
from kbpassess.pool.models import Response
from kbpassess.releases.freezing import make_release
from kbpassess.team.checks import mark_checks, set_plan
from kbpassess.team.returns import send_work_back
from kbpassess.team.sharing import assign
from tests import quill
from tests.access.probing import locate
from tests.access.routes import ADMIN, SLOTS, select
from tests.cast import Person
from tests.links import marsh

MOST_QUERIES = 35
OUTSIDE = ["/", "/api/v1/evaluations/", "/api/v1/tokens/"]
SEARCHED = {"pool", "kits", "history", "adjudication", "assignments", "scores-errors", "links", "link-history", "names"}
SEARCHED |= {"api-pool", "api-kits", "api-own-verdicts", "api-cases", "api-mentions", "api-own-links", "api-entries"}


def add_responses(admin, turn):
    """Add a query and a run; return the query, and new items both in its kits and in the kit that is read."""
    query = f"Q{turn + 1}"
    run = quill.write_run(f"wren{turn}_1", ("children", "Ivo Vesk"), ("siblings", "Zed"), ("parents", "Osk"))
    child = quill.write_run(f"wren{turn}_1", ("children", ["Oda Vesk", "Oda"][turn - 1]))
    admin.upload({"queries.xml": quill.QUERIES.replace("Q1", query), "run": run.replace("Q1", query) + child})
    return query, sorted(Response.objects.order_by("-pk").values_list("pk", flat=True)[:4])


def add_mentions(admin, turn):
    docid = f"D{turn + 2}"
    names = ["Orvia", "Ivo Vesk", "Vesk", ["Later", "home"][turn - 1]]
    mentions = {f"EL{turn}{place}": (name, docid) for place, name in enumerate(names)}
    files = {"docs.jsonl": marsh.write_lines([{"id": docid, "text": marsh.DOCUMENTS["D2"]}])}
    marsh.upload(admin, files | {"queries.xml": marsh.write_queries(mentions), f"runs/wren{turn}_1": "EL4\tE1\n"})
    return docid, [marsh.find(admin.evaluation, query).pk for query in mentions]


def lengthen_lists(task, admin, assessor, turn):
    evaluation, newcomer = admin.evaluation, Person(f"person-{turn}", admin.evaluation, "assessor")

    def decide(person, item, *, accepts=True):
        if task == SLOTS:
            person.judge(item, "correct" if accepts else "wrong")
        else:
            person.act("link", item=item, link="E3" if accepts else "NIL")

    unit, (disputed, check, returned, flagged) = (add_responses if task == SLOTS else add_mentions)(admin, turn)
    evaluation.refresh_from_db()
    set_plan(evaluation, double_share=100)
    decide(newcomer, returned)
    send_work_back(admin.member, person=newcomer.user.username)
    decide(assessor, disputed)
    decide(newcomer, disputed, accepts=False)
    decide(assessor, flagged)
    assessor.act("flag", item=flagged, note="unsure")
    for _ in range(2):  # An admin's first verdict is only an opinion.
        decide(admin, check)
    mark_checks(evaluation, [check])
    decide(assessor, check)
    assign(evaluation, units=[unit], person=newcomer.user.username)
    newcomer.deal()
    invite(evaluation=evaluation)
    issue_token(admin.user)
    create_evaluation(name=f"other-{turn}", admin=admin.user)
    revise_guidelines(member=admin.member, text=str(uuid4()), based_on=evaluation.guidelines.count())
    make_release(admin.member, name=f"turn-{turn}", accept_disagreements=True)
    request_job(evaluation, "score", flags=0)
    request_job(evaluation, "survey")
    if task == SLOTS:  # Or the first visit to the progress page would ask for it, and the second have more to show.
        request_job(evaluation, "estimate")
    marsh.finish(evaluation)


def count_queries(task, objects, admin, assessor):
    reads = [(admin, address) for address in OUTSIDE]
    for route in select(task):
        searches = ["", "?q=v"] if route.name in SEARCHED else [""]
        reads += [(admin if route.role == ADMIN else assessor, locate(route, objects) + q) for q in searches]
    counts = {}
    for person, address in reads:
        with CaptureQueriesContext(connection) as queries:
            reply = person.client.get(address)
            reply.getvalue()
        if reply.status_code == 200:
            counts[address] = len(queries)
    return counts


def test_longer_lists_take_no_more_queries(task, objects, admin, assessor):
    lengthen_lists(task, admin, assessor, 1)
    before = count_queries(task, objects, admin, assessor)
    lengthen_lists(task, admin, assessor, 2)
    after = count_queries(task, objects, admin, assessor)
    assert after.keys() == before.keys()
    assert sum(address.endswith("?q=v") for address in after) == len(SEARCHED & {route.name for route in select(task)})
    assert {address: (before[address], count) for address, count in after.items() if count > before[address]} == {}
    assert {address: count for address, count in after.items() if count > MOST_QUERIES} == {}
