from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from kbpassess.pool.models import Response
from kbpassess.ranking.models import Proposal
from tests import quill
from tests.cast import Person


def list_kits(items):
    return set(Response.objects.filter(pk__in=items).values_list("kit", flat=True))


def together(work, people):
    start = Barrier(len(people))

    def run(person):
        try:
            start.wait()
            return work(person)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as threads:
        return list(threads.map(run, people))


def test_a_hand_is_three_items_of_different_kits_led_by_the_best(assessor, colleague, ids):
    hand = assessor.deal()
    assert (hand[0], len(list_kits(hand))) == (ids["Ivo Vesk"], 3)
    assert assessor.deal() == hand, "A reload gives the same hand."
    assert assessor.sync(cards=hand)["cards"] == []
    assert len(list_kits(colleague.deal()) - list_kits(hand)) == 2


def test_an_expired_lease_passes_on_but_its_verdict_still_counts(evaluation, assessor, colleague):
    hand = assessor.deal()
    evaluation.leases.update(expires_at=timezone.now())
    assert colleague.deal() == hand
    assert not set(assessor.deal(*hand)) & set(hand)
    assessor.judge(hand[0], "wrong")
    assert hand[0] not in colleague.deal(*hand)


def test_a_held_kit_is_kept_from_colleagues_until_it_is_left(assessor, colleague, kit):
    assert assessor.sync(hold=kit)["holding"]
    assert not colleague.sync(hold=kit)["holding"]
    assert kit not in list_kits(colleague.deal())
    assessor.read("kits")
    assert colleague.sync(hold=kit)["holding"]


def test_skipped_items_go_to_others_and_come_back_on_request(evaluation, assessor, colleague, ids):
    assessor.deal()
    for item in ids.values():
        assessor.act("skip", item=item)
    assert "Return to 9 skipped items" in assessor.sync(cards=[])["empty"]
    assert colleague.deal()[0] == ids["Ivo Vesk"]
    assessor.act("recall")
    assert assessor.deal()


@pytest.fixture
def arrange(evaluation, ids):
    """Make the queue five items of different kits, each with a subject and a priority."""
    items = [ids[filler] for filler in ("Zed", "52", "poet", "Bram Osk", "Dunholt")]
    evaluation.tasks.filter(kind="response").exclude(pk__in=items).update(active=False)

    def store(subjects, priorities):
        for place, (item, subject, priority) in enumerate(zip(items, subjects, priorities, strict=True)):
            evaluation.tasks.filter(pk=item).update(position=place)
            Proposal.objects.filter(pk=item).update(subject=subject, priority=priority)
        return items

    return store


@pytest.mark.parametrize(
    ("priorities", "served"),
    [
        ([1, 0.98, 0.95, 0.9, 0.88], [0, 2, 4, 1, 3]),
        ([1, 0.98, 0.95, 0.9, 0.5], [0, 2, 1, 3, 4]),
        ([1, None, 0.95, 0.9, 0.88], [0, 1, 3, 2, 4]),
        ([None] * 5, [0, 1, 2, 3, 4]),
    ],
    ids=["near-equal", "one much worse", "one in its turn", "exact order"],
)
def test_a_person_stays_with_their_subject_where_that_costs_little(assessor, arrange, priorities, served):
    items = arrange("ababa", priorities)
    for place in served:
        assert assessor.call("api-next").json()["id"] == items[place]
        assessor.judge(items[place])


def test_a_hand_continues_the_subject_of_its_last_item(assessor, arrange):
    items = arrange("ababa", [1] * 5)
    assert assessor.deal() == items[::2]


def test_colleagues_each_get_a_subject_of_their_own(assessor, colleague, arrange):
    items = arrange("aaabb", [1] * 5)
    assert [person.call("api-next").json()["id"] for person in (assessor, colleague)] == [items[0], items[3]]


@pytest.mark.django_db(transaction=True)
def test_people_working_at_once_never_get_the_same_item(evaluation):
    def work(person):
        seen, hand = set(), []
        while hand := person.deal(*hand[1:]):
            seen.update(hand)
            person.judge(hand[0])
        return seen

    seen = together(work, [Person(f"person-{number}", evaluation, "assessor") for number in range(5)])
    assert sum(map(len, seen)) == len(set().union(*seen)) == quill.RESPONSES


@pytest.mark.django_db(transaction=True)
def test_one_request_sent_many_times_at_once_counts_once(assessor, ids):
    body = {"item": ids["Ivo"], "verdict": "correct", "request_id": str(uuid4())}
    statuses = together(lambda person: person.call("api-judgments", body).status_code, [assessor] * 4)
    assert sorted(statuses) == [200, 200, 200, 201]
