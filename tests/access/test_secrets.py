"""What assessors must not learn."""

from kbpassess.evaluations.models import Evaluation
from tests.access.probing import gather
from tests.access.routes import LINKS, MEMBER, SLOTS, select


def test_assessors_never_see_a_run_name(assessor, admin, slot_objects):
    assessor.judge(slot_objects["item"])
    seen = gather(assessor, select(SLOTS, MEMBER), slot_objects) + assessor.call("api-next").text
    assert "Ivo Vesk" in seen
    assert "kestrel" not in seen
    assert "osprey" not in seen
    assert "kestrel_1" in admin.read("item", slot_objects["item"]).text


def test_reviewers_never_see_a_run_name(assessor, admin, link_objects):
    assert "kestrel" not in gather(assessor, select(LINKS, MEMBER), link_objects) + assessor.call("api-next").text
    assert "kestrel" in gather(admin, select(LINKS), link_objects)


def test_confidence_is_shown_only_once_the_admin_turns_it_on(assessor, admin, slot_objects):
    def find_confidence():
        pages = [assessor.read(route, slot_objects[route]).text for route in ["item", "kit"]]
        return {"validator" in html.lower() for html in [*pages, assessor.sync(cards=[])["cards"][0]["html"]]}

    assert find_confidence() == {False}
    admin.post("settings", show_confidence="on")
    assert find_confidence() == {True}


def test_the_api_does_not_give_away_a_verdict_that_awaits_a_second_opinion(evaluation, assessor, colleague, ids, kit):
    Evaluation.objects.update(double_share=100, has_blinds=True)
    item = ids["Ivo Vesk"]

    def read():
        calls = [("api-kit", kit), ("api-response", ids["Ivo"]), ("api-evidence", item), ("api-own-verdicts",)]
        seen = [assessor.read(*call).json() for call in calls]
        return [seen[0]["classes"], *seen[1:]]

    before = read()
    colleague.judge(item)
    assert read() == before
    assert colleague.read("api-kit", kit).json()["classes"][0]["items"] == [item]
