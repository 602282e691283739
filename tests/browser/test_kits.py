import pytest
from playwright.sync_api import expect

from tests.browser.desk import list_verdicts, open_queue, press, wait_until_saved

pytestmark = pytest.mark.browser


def open_kit(site):
    page = site.join()
    page.goto(f"{site.path}/kits/")
    page.get_by_role("link", name="Children").click()
    wait_until_saved(page)
    return page


def expect_columns(page, *columns):
    """Wait for the board to show these fillers, column by column."""
    expect(page.locator("#columns [role=listbox]")).to_have_count(len(columns))
    for index, fillers in enumerate(columns):
        expect(page.locator("#columns [role=listbox]").nth(index).locator("li > b")).to_have_text(fillers)


@pytest.fixture
def board(family):
    page = open_kit(family)
    press(page, "Shift+ArrowDown", "Shift+ArrowDown", "c", "w")
    wait_until_saved(page)
    press(page, "b")
    expect_columns(page, ["Teo Marchand"], ["Teodor"], ["Lise Marchand"])
    return page


def test_a_kit_is_judged_in_bulk_and_undone_in_bulk(family):
    page = open_kit(family)
    press(page, "x", "r", "w")
    wait_until_saved(page)
    assert list_verdicts(family) == [("Lise Marchand", "W"), ("Piet", "W"), ("Teo Marchand", "X"), ("Teodor", "W")]
    press(page, "u")
    expect(page.locator("#responses .chip.unjudged")).to_have_count(3)
    assert list_verdicts(family) == [("Teo Marchand", "X")]


def test_an_open_kit_is_kept_from_colleagues(family):
    open_kit(family)
    colleague = open_kit(family)
    press(colleague, "w")
    expect(colleague.locator("#said")).to_contain_text("A colleague has this kit open")
    expect(open_queue(colleague, family).locator("#stage")).to_contain_text("Colleagues hold the last 4 items")


def test_the_board_moves_splits_merges_and_confirms_by_keyboard(family, board):
    press(board, "ArrowRight", "3")
    expect_columns(board, ["Teo Marchand"], ["Lise Marchand", "Teodor"])
    press(board, "n")
    expect_columns(board, ["Teo Marchand"], ["Lise Marchand"], ["Teodor"])
    press(board, "Space", "ArrowLeft", "ArrowLeft", "m")
    expect_columns(board, ["Lise Marchand"], ["Teo Marchand", "Teodor"])
    press(board, "k")
    expect(board.locator("#columns .chip")).to_have_text("Known")
    press(board, "Enter")
    expect(board.locator("main")).to_contain_text("No kit is waiting for you")
    rows = {row[3]: row[10:] for row in family.read_key()}
    assert rows["Teo Marchand"] == rows["Teodor"] != rows["Lise Marchand"]
    assert (rows["Teodor"][0], rows["Lise Marchand"][0]) == ("R", "C")


def test_the_board_moves_splits_and_merges_by_dragging(board):
    columns, card = board.locator("#columns section"), board.get_by_role("option").filter
    card(has=board.locator("b", has_text="Teodor")).drag_to(columns.first)
    expect_columns(board, ["Teo Marchand", "Teodor"], ["Lise Marchand"])
    columns.last.locator("header").drag_to(columns.first)
    expect_columns(board, ["Lise Marchand", "Teo Marchand", "Teodor"])
    card(has=board.locator("b", has_text="Lise")).drag_to(board.locator(".new-class"))
    expect_columns(board, ["Teo Marchand", "Teodor"], ["Lise Marchand"])
