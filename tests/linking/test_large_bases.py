"""What keeps a base of millions of entries quick, shown with small limits."""

import errno
from contextlib import ExitStack, closing

import pytest

from linking import candidates
from linking.base import building
from linking.base.building import build_index
from linking.base.index import KnowledgeBase
from linking.cases import study
from linking.records import Entry, Mention
from tests.faults.services import Disk

ENTRIES = [
    Entry("Rare", "Ivo Vesk", text="Ivo Vesk is a glassblower."),
    *(Entry(f"E{n}", f"Vesk Street {n}", anchors={"the street": n}) for n in range(1, 21)),
]


@pytest.fixture
def base(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "CORE_SIZE", 5)
    build_index(ENTRIES, tmp_path / "index")
    return KnowledgeBase(tmp_path / "index")


def find_candidates(base, name):
    (case,) = study(base, [Mention("Q", name, "D")], {"D": f"The glassblower {name} spoke."})
    return {candidate.profile.id for candidate in case.candidates}


def test_a_name_that_matches_too_many_is_sought_among_the_most_popular(base, monkeypatch):
    assert "Rare" in find_candidates(base, "Vesk")
    monkeypatch.setattr(candidates, "_BROAD", 0)
    assert find_candidates(base, "Vesk") == {"E16", "E17", "E18", "E19", "E20"}


@pytest.mark.parametrize("name", ["Ivo Vesk", "Ivo Vask"])
def test_an_obscure_entry_is_still_found_by_its_name(base, monkeypatch, name):
    monkeypatch.setattr(candidates, "_BROAD", 0)
    assert "Rare" in find_candidates(base, name)
    assert (base.size, base.search("ivo ve", 1)[0].id) == (len(ENTRIES), "Rare")


@pytest.mark.parametrize("step", ["_spool", "_index_spool"])
def test_a_build_that_meets_a_full_disk_says_so_and_leaves_nothing(tmp_path, monkeypatch, step):
    def work_without_room(*arguments, work=getattr(building, step)):  # noqa: B008
        stack.enter_context(disk.filled())
        work(*arguments)

    monkeypatch.setattr(building, step, work_without_room)
    with closing(Disk(tmp_path / "disk")) as disk, ExitStack() as stack:
        disk.require()
        with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
            build_index(ENTRIES, disk.path / "bases" / "index")
        assert not list(disk.path.joinpath("bases").iterdir())
