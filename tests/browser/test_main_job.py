import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.desk import decide, wait_until_saved
from tests.installation import SAMPLE

pytestmark = pytest.mark.browser


def create_account(page, link, username):
    page.goto(link)
    page.fill("[name=username]", username)
    page.fill("[name=password1]", "a long test password")
    page.fill("[name=password2]", "a long test password")
    page.keyboard.press("Enter")
    expect(page.locator(".menu summary")).to_have_text(username)


def test_from_an_empty_server_to_a_downloaded_key_that_scores_the_runs(server, open_page, tmp_path):
    admin, assessor = open_page(), open_page()
    create_account(admin, server.find_in_log(r"http://\S+/join/\S+")[0], "organiser")
    admin.get_by_role("link", name="New evaluation").click()
    admin.fill("[name=name]", "walk")
    admin.keyboard.press("Enter")

    admin.set_input_files("#files", shutil.make_archive(tmp_path / "harbour", "zip", SAMPLE))
    admin.get_by_label("Leave out any key").check()
    admin.get_by_role("button", name="Upload").click()
    admin.get_by_role("link", name="See the ranked pool").click(timeout=60_000)
    expect(admin.locator(".heading")).to_contain_text("with 0 verdicts to learn from")
    confidences = [float(text) for text in admin.locator("tbody td:nth-child(2)").all_inner_texts()]
    assert confidences == sorted(confidences, reverse=True)
    assert confidences[0] > confidences[-1]

    admin.get_by_role("link", name="Team").click()
    admin.get_by_role("button", name="Make a link").click()
    create_account(assessor, admin.input_value("#link"), "assessor")
    assessor.get_by_role("link", name="Start judging").click()
    given = sorted((decide(assessor, key), key.upper()) for key in "ccwxcc")
    wait_until_saved(assessor)

    def has_refitted():
        admin.goto("/e/walk/pool/")
        return "with 6 verdicts to learn from" in admin.inner_text(".heading")

    assert any(has_refitted() or admin.wait_for_timeout(250) for _ in range(120))

    admin.get_by_role("link", name="Export").click()
    expect(admin.locator("main")).to_contain_text("unjudged responses are left out")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download the key").click()
    download.value.save_as(tmp_path / "key.tsv")
    rows = [line.split("\t") for line in (tmp_path / "key.tsv").read_text(encoding="utf-8").splitlines()]
    assert sorted((row[3], row[10].replace("R", "C")) for row in rows) == given

    scores = server.run("score", SAMPLE, "--key", tmp_path / "key.tsv").stdout.splitlines()[1:]
    by_command = {name: f"{float(f1):.4f}" for name, _, _, f1 in map(str.split, scores)}
    admin.get_by_role("link", name="Scores").click()
    admin.locator("tbody tr").first.wait_for()
    cells = [row.split("\t") for row in admin.locator("tbody tr").all_inner_texts()]
    on_page = {row[1]: row[8].split()[0] for row in cells}
    assert on_page == by_command
    assert max(map(float, on_page.values())) > 0


def test_a_folder_with_a_damaged_run_is_rejected_with_file_and_line(family, tmp_path):
    (tmp_path / "picked" / "runs").mkdir(parents=True)
    good = "Q1\tper:spouse\ttwo_1\tD1\tPiet\t1-4\t1-4\t1-40\t0.5\n"
    (tmp_path / "picked" / "runs" / "two_1").write_text(good * 2 + "Q1\tper:spouse\ttwo_1\tD1\tPiet\n")
    page = family.join("admin")
    page.goto(f"{family.path}/files/")
    page.set_input_files("#folder", tmp_path / "picked")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("main")).to_contain_text("Nothing was changed")
    expect(page.locator("tbody tr").first).to_contain_text("picked/runs/two_1 3", use_inner_text=True)
