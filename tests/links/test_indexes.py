"""An index that is lost, damaged or outdated comes back, and a build that is cut short leaves none."""

import shutil
import subprocess
import sys
import zipfile
from io import BytesIO
from uuid import uuid4

import pytest

from kbpassess.bases.opening import find_index, open_base, open_index, request_missing_indexes
from kbpassess.errors import Unavailable
from kbpassess.formats.bases import find_base
from kbpassess.formats.indexing import ensure_index
from kbpassess.links.linking import request_linking
from linking.base import folders
from linking.base.folders import FILES, INDEXES, locate_files, locate_index
from linking.base.index import KnowledgeBase
from tests.links import marsh


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path
    return tmp_path


def lose(home, *names):
    for name in names:
        shutil.rmtree(home / name)
    open_index.cache_clear()


def cut_short(pattern):
    def damage(home, monkeypatch):
        next(home.glob(f"{INDEXES}/*/{pattern}")).write_bytes(b"")

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda home, monkeypatch: lose(home, INDEXES),
        lambda home, monkeypatch: monkeypatch.setattr(folders, "VERSION", folders.VERSION + 1),
        cut_short("*.store"),
        cut_short("summary.json"),
    ],
    ids=["missing", "outdated", "damaged", "without a summary"],
)
def test_a_starting_worker_builds_an_unusable_index_again(linked, home, monkeypatch, damage):
    request_missing_indexes()
    assert not linked.jobs.filter(kind="index").exists()
    lose(home, "uploads")
    damage(home, monkeypatch)
    request_missing_indexes()
    marsh.finish(linked)
    assert linked.jobs.get(kind="index").state == "done"
    assert open_base(linked).get("E2").name == "Dremmel"
    assert list(home.glob(f"{INDEXES}/*/")) == [locate_index(home, linked.base.checksum)]


def test_a_decision_made_while_the_index_is_away_is_kept_for_later(linked, assessor, admin, home):
    lose(home, INDEXES)
    with pytest.raises(Unavailable, match="being indexed again"):
        open_base(linked)
    assert "Index the knowledge base again" in admin.read("jobs").text
    action = {"type": "link", "request_id": str(uuid4()), "item": marsh.find(linked, "EL3").pk, "link": "E1"}
    body = {"user": assessor.user.pk, "actions": [action]}
    assert assessor.client.post(assessor.url("sync"), body, "application/json").status_code == 503
    marsh.finish(linked)
    assert assessor.sync(action)["refusals"] == []
    assert marsh.find(linked, "EL3").verdict == "E1"


def test_linking_builds_the_index_that_it_needs(linked, home):
    lose(home, INDEXES)
    request_linking(linked)
    marsh.finish(linked)
    assert set(linked.jobs.values_list("state", flat=True)) == {"done"}
    assert find_index(linked.base)


def test_only_the_base_is_kept_of_an_archive(empty, admin, home):
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for name, text in marsh.FILES.items():
            archive.writestr(name, text)
    marsh.upload(admin, {"all.zip": packed.getvalue()})
    kept = locate_files(home, empty.base.checksum).iterdir()
    assert [file.read_text() for file in kept] == [marsh.FILES["kb/entries.jsonl"]]


def test_a_base_stored_without_a_copy_is_found_in_its_upload(linked, home):
    lose(home, INDEXES, FILES)
    request_missing_indexes()
    marsh.finish(linked)
    assert find_index(linked.base)
    assert locate_files(home, linked.base.checksum).exists()


def test_changed_files_are_not_indexed_and_an_upload_mends_it(linked, admin, home):
    lose(home, INDEXES, "uploads")
    next(locate_files(home, linked.base.checksum).iterdir()).write_text(marsh.write_lines(marsh.ENTRIES[:1]))
    request_missing_indexes()
    marsh.finish(linked)
    with pytest.raises(Unavailable, match="must upload them again"):
        open_base(linked)
    assert not linked.jobs.filter(state="queued").exists()
    assert "must upload them again" in admin.read("overview").text

    marsh.upload(admin, {"kb/entries.jsonl": marsh.FILES["kb/entries.jsonl"]})
    assert open_base(linked).size == 3
    assert "must upload them again" not in admin.read("overview").text


BUILD = """
import os, sys
from pathlib import Path
from kbpassess.formats.bases import find_base
from kbpassess.formats.indexing import ensure_index
from linking.base import drafts

drafts.flush_to_disk = lambda path: os.kill(os.getpid(), 9)  # Everything is written, but not yet in its place.
ensure_index(find_base(Path(sys.argv[1], "kb")), Path(sys.argv[1]), lambda share, step: None)
"""


def test_a_killed_build_leaves_no_index_and_the_next_clears_up(home):
    home.joinpath("kb").mkdir()
    home.joinpath("kb/entries.jsonl").write_text(marsh.FILES["kb/entries.jsonl"])
    files = find_base(home / "kb")
    assert subprocess.run([sys.executable, "-c", BUILD, home]).returncode == -9
    assert list(home.glob(f"{INDEXES}/*/"))
    assert not locate_index(home, files.checksum).exists()

    folder = ensure_index(files, home, lambda share, step: None)
    assert KnowledgeBase(folder).size == 3
    assert list(home.glob(f"{INDEXES}/*/")) == [folder]
