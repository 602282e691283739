from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import quill
from tests.cast import Person

QUERY_COUNTS = {
    "overview": 14,
    "slots": 7,
    "pool": 13,
    "kits": 11,
    "history": 7,
    "files": 8,
    "jobs": 5,
    "people": 5,
    "kit": 13,
    "board": 11,
    "model": 9,
}


def test_list_pages_make_as_many_queries_however_long_they_are(evaluation, admin, ids, kit):
    def count_queries():
        counts = {}
        for route in QUERY_COUNTS:
            with CaptureQueriesContext(connection) as queries:
                admin.read(route, *[kit] if route in ("kit", "board") else [])
            counts[route] = len(queries)
        return counts

    admin.judge(ids["Ivo Vesk"])
    assert count_queries() == QUERY_COUNTS
    for number, (slot, filler) in enumerate([("children", "Oda Vesk"), ("siblings", "Zed"), ("parents", "Osk")]):
        admin.upload({"run": quill.write_run(f"wren_{number}", (slot, filler))})
        Person(f"person-{number}", evaluation, "assessor")
    for item in ids.values():
        admin.judge(item)
    assert count_queries() == QUERY_COUNTS
