import pytest
from playwright.sync_api import expect

from tests.browser.desk import decide, list_verdicts, open_queue, press, read_item, wait_until_saved

pytestmark = pytest.mark.browser


def test_a_double_press_and_a_held_key_each_judge_one_item(sample):
    page = open_queue(sample.join(), sample)
    _, first = read_item(page)
    press(page, "w")
    page.wait_for_timeout(40)
    page.keyboard.press("w")
    expect(page.locator("#said")).to_contain_text("double press")

    _, second = read_item(page)
    page.keyboard.down("x")
    for _ in range(3):
        page.wait_for_timeout(300)
        page.keyboard.down("x")
    page.keyboard.up("x")
    wait_until_saved(page)
    assert list_verdicts(sample) == sorted([(first, "W"), (second, "X")])


def test_a_key_typed_before_the_item_is_painted_does_not_count(sample):
    page = open_queue(sample.join(), sample)
    _, first = read_item(page)
    page.wait_for_timeout(100)
    page.evaluate(
        "for (const key of 'wx') document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    )
    expect(page.locator("#said")).to_contain_text("did not count")
    wait_until_saved(page)
    assert list_verdicts(sample) == [(first, "W")]


def test_verdicts_given_with_no_connection_survive_a_reload(sample):
    page = open_queue(sample.join(), sample)
    page.route("**/sync/", lambda route: route.abort())
    given = [(decide(page, key), key.upper()) for key in "wxw"]
    expect(page.locator("#connection")).to_contain_text("kept in this browser")
    page.reload()
    expect(page.locator("#saved")).to_have_text("Saving 3…")
    page.unroute("**/sync/")
    wait_until_saved(page)
    assert list_verdicts(sample) == sorted(given)


def test_a_lost_reply_doubles_nothing(sample):
    page = open_queue(sample.join("admin"), sample)
    item, _ = read_item(page)
    page.route("**/sync/", lambda route: (route.fetch(), route.abort()), times=2)
    decide(page, "w")
    wait_until_saved(page)
    page.goto(f"{sample.path}/items/{item}/")
    expect(page.locator(".provenance section:last-child li")).to_have_count(1)
    expect(page.locator(".provenance")).to_contain_text("Wrong")


def test_a_verdict_waits_for_its_own_assessor_to_log_in_again(sample):
    page, other = open_queue(sample.join(), sample), sample.join()
    page.context.clear_cookies()
    filler = decide(page, "w")
    expect(page.locator("#connection")).to_contain_text("Your log-in has ended")

    page.context.add_cookies(other.context.cookies())
    for _ in range(2):  # The first may have been sent before the cookies changed.
        page.wait_for_event("response", lambda reply: reply.url.endswith("/sync/"))
    assert sample.read_key() == []

    page.context.clear_cookies()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Log in, in a new tab").click()
    opened.value.fill("[name=username]", page.username)
    opened.value.fill("[name=password]", sample.password)
    opened.value.keyboard.press("Enter")
    wait_until_saved(page)
    assert list_verdicts(sample) == [(filler, "W")]


def test_undo_goes_back_across_items_and_a_reload(sample):
    page = open_queue(sample.join(), sample)
    first = read_item(page)
    for key in "wsx":
        decide(page, key)
    page.reload()
    wait_until_saved(page)
    press(page, "u", "u", "u")
    wait_until_saved(page)
    assert read_item(page) == first
    decide(page, "x")
    wait_until_saved(page)
    assert list_verdicts(sample) == [(first[1], "X")]


def test_two_assessors_never_see_the_same_item(sample):
    pages = [open_queue(sample.join(), sample) for _ in range(2)]
    seen = []
    for page in pages * 4:
        seen.append(read_item(page)[0])
        decide(page, "w")
    assert len(set(seen)) == 8


def test_keys_choose_classes_and_marks_and_the_history_changes_a_verdict(family):
    page = open_queue(family.join(), family)
    keys = {"Teo Marchand": ["j", "j", "c"], "Teodor": ["1"], "Lise Marchand": ["n"], "Piet": ["c"]}
    for _ in range(4):
        *marks, verdict = keys[read_item(page)[1]]
        press(page, *marks)
        decide(page, verdict)
    expect(page.locator("#stage")).to_contain_text("Nothing is waiting to be judged")

    press(page, "h")
    page.get_by_role("link", name="Piet").press("Enter")
    wait_until_saved(page)
    press(page, "w")
    page.wait_for_url("**/history/")
    assert {row[3]: row[7:] for row in family.read_key()} == {
        "Teo Marchand": ["C", "C", "S", "C", "1"],
        "Teodor": ["C", "C", "C", "C", "1"],
        "Lise Marchand": ["C", "C", "C", "C", "2"],
        "Piet": ["W", "W", "W", "W", "0"],
    }


def test_typing_a_note_judges_nothing_and_admins_find_the_flag(family):
    page = open_queue(family.join("admin"), family)
    press(page, "f")
    page.keyboard.type("which <b>one</b> wins?")
    page.keyboard.press("Enter")
    wait_until_saved(page)
    assert family.read_key() == []
    page.goto(f"{family.path}/pool/?state=flagged")
    page.locator("tbody th a").click()
    expect(page.locator(".flag")).to_contain_text("which <b>one</b> wins?")


def test_a_selected_answer_is_added_with_exact_offsets(family):
    page = open_queue(family.join(), family)
    press(page, "d")
    page.locator("#document-text [data-start]", has_text="da Marchand.").evaluate(
        """piece => {
            const text = piece.firstChild, from = text.data.indexOf("𝒜da");
            getSelection().setBaseAndExtent(text, from - 1, text, from + "𝒜da Marchand".length);
        }"""
    )
    expect(page.locator("#added-filler")).to_have_value("𝒜da Marchand")
    press(page, "a", "Enter")
    wait_until_saved(page)
    [row] = family.read_key()
    beg, end = map(int, row[4].split("-"))
    assert (row[3], family.text[beg : end + 1], row[10]) == ("𝒜da Marchand", "𝒜da Marchand", "C")
