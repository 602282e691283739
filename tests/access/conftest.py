from uuid import uuid4

import pytest

from kbpassess.clusters.storing import add_pairs
from kbpassess.evaluations.people import invite
from kbpassess.releases.entries import pack_entries
from tests.access.routes import LINKS, SLOTS
from tests.cast import finish_jobs
from tests.links import marsh


def name_shared_objects(evaluation, colleague):
    """Return what the addresses of both tasks name."""
    invite(evaluation=evaluation)
    release = evaluation.releases.create(
        name="v1", author=colleague.user, rows=0, disagreements=0, cautions=[], entries=pack_entries([])
    )
    related = {"job": "jobs", "invitation": "invitations", "upload": "uploads", "run": "runs"}
    return {
        **{name: getattr(evaluation, rows).earliest("pk").pk for name, rows in related.items()},
        "version": 1,
        "action": evaluation.actions.create(authority=0, request_id=uuid4(), kind="import").pk,
        "release": release.pk,
        "released": release.files.create(name="key.tsv", size=0, content=b"").name,
        "member": colleague.member.pk,
        "result": "verdicts.tsv",
        "table": "runs",
    }


@pytest.fixture
def slot_objects(evaluation, ids, kit, admin, colleague):
    admin.post("validation", strategy="live")
    finish_jobs(evaluation)
    own = {"item": ids["Ivo Vesk"], "kit": kit, "file": "key.tsv", "slot": evaluation.slots.earliest("pk").pk}
    return name_shared_objects(evaluation, colleague) | own


@pytest.fixture
def link_objects(empty, admin, colleague):
    marsh.upload(admin, marsh.FILES | {"links.tab": marsh.GOLD, "runs/kestrel_1": "EL4\tE2\n"})
    own = {
        "item": marsh.find(empty, "EL4").pk,
        "name": marsh.find(empty, "EL3").placing.name_id,
        "pair": add_pairs(empty, [(marsh.find(empty, "EL3").pk, marsh.find(empty, "EL5").pk)])[0],
        "file": "links.tab",
    }
    return name_shared_objects(empty, colleague) | own


@pytest.fixture(params=[SLOTS, LINKS])
def task(request):
    return request.param


@pytest.fixture
def objects(request, task):
    return request.getfixturevalue("slot_objects" if task == SLOTS else "link_objects")
