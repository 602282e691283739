"""Three invented extractors' spreadsheets, on slots that are not TAC's, from upload to score."""

import json

import pytest
from click.testing import CliRunner

from kbpassess.cli import main
from kbpassess.cli.transfer import import_here
from kbpassess.pool.models import Response
from kbpassess.reports.summary import tally_pool
from kbpassess.slots.listing import list_awaiting
from tests.access.probing import is_call, locate
from tests.access.routes import SLOTS, select
from tests.cast import finish_jobs

BUILT = "The ferry Petrel was built by Osk Yards."
CALLS = "Petrel calls at Tarn and Vesk Bay."
DOCUMENTS = {"docs.jsonl": json.dumps({"id": "D1", "text": f"{BUILT} {CALLS}"})}
RUNS = {
    "alder.csv": f"entity,slot,filler,document,quote\nPetrel,Built By,Osk Yards,D1,{BUILT}\n"
    f"Petrel,calls at,Tarn,D1,{CALLS}\nPetrel,calls at,Vesk Bay,D1,{CALLS}\n",
    "birch.tsv": "subject\trelation\tobject\tdoc\tevidence\nPetrel\tbuilt_by\tZed\tD1\tZed built her.\n"
    f"Petrel\tbuilt_by\tOsk Yards\tD1\t{BUILT}\n",
    "cedar.jsonl": json.dumps({"entity": "petrel", "slot": "calls_at", "filler": "Tarn"}),
}


def write(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr("kbpassess.cli.transfer.open_database", lambda: None)

    def invoke(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def test_spreadsheets_are_adopted_judged_exported_and_scored(empty, admin, tmp_path, run):
    admin.upload(DOCUMENTS)
    upload = admin.upload(RUNS)
    assert [p["line"] for p in upload.problems if "is not in the document" in p["message"]] == [2]
    assert "Adopted 2 slots from the runs." in upload.changes

    admin.upload({"slots.csv": "name,claim,single\nbuilt_by,{entity} was built by {filler},single\n"})
    assert dict(empty.slots.values_list("name", "single")) == {"built_by": True, "calls_at": False}
    for response in Response.objects.order_by("pk"):
        page = admin.read("item", response.pk).text
        assert ("may be invented" in page) == (response.filler == "Zed")
        assert "Only the name is given." in page
        admin.judge(response.pk, "wrong" if response.filler == "Zed" else "correct")
    finish_jobs(empty)
    pages = [route for route in select(SLOTS) if route.argument in (None, "item", "kit") and not is_call(route)]
    for route in pages:
        assert admin.client.get(locate(route, {"item": response.pk, "kit": response.kit_id})).status_code < 500

    run("export", "quill", tmp_path / "key")
    scored = run("score", write(tmp_path / "files", DOCUMENTS | RUNS), "--key", tmp_path / "key")
    assert scored.splitlines()[1:] == [
        "alder\t1.00000000\t1.00000000\t1.00000000",
        "birch\t0.00000000\t0.00000000\t0.00000000",  # Only its first builder counts.
        "cedar\t1.00000000\t0.33333333\t0.50000000",
    ]


def test_the_command_adopts_only_an_evaluations_first_slots(empty, tmp_path):
    upload = import_here(empty, write(tmp_path / "first", DOCUMENTS | RUNS))
    assert "Adopted 2 slots from the runs." in upload.changes
    assert tally_pool(empty).unjudged == 5
    assert empty.rankings.exists()
    import_here(empty, write(tmp_path / "later", {"hazel.csv": "entity,slot,filler\nPetrel,flag,Tarn\n"}))
    assert list_awaiting(empty) == [("flag", 1)]


def test_the_downloaded_table_uploads_without_a_change(evaluation, admin):
    assert admin.upload({"slots.csv": admin.read("slots-table").content}).changes == []
