"""Shows the training mentions against poorer copies of the knowledge base.

Users bring bases that are small, or that hold only names. A model that has seen one rich base takes the silence of such
entries for evidence against them, and then does worse than matching titles.
"""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zlib import crc32

from kbpassess.formats.bases import BaseFiles
from kbpassess.formats.links.linking_set import LinkingSet
from kbpassess.formats.problems import Report
from linking.base.building import build_index
from linking.base.index import KnowledgeBase
from linking.cases import Case, study
from linking.records import Entry, Link


def _is_drawn(text: str, one_in: int) -> bool:
    return crc32(text.encode()) % one_in == 0


def _keep_names(entry: Entry, linked: Collection[str]) -> Entry:
    return Entry(entry.id, entry.name, entry.title, entry.text if _is_drawn(entry.id, 10) else "")


def _keep_few(entry: Entry, linked: Collection[str]) -> Entry | None:
    is_kept = entry.id in linked or _is_drawn(entry.id, 100)
    return Entry(entry.id, entry.name, entry.title, "" if _is_drawn(entry.name, 8) else entry.text) if is_kept else None


POORER: dict[str, Callable[[Entry, Collection[str]], Entry | None]] = {
    "mostly names": _keep_names,
    "small, without links": _keep_few,
}


@contextmanager
def open_poorer(name: str, files: BaseFiles, gold: dict[str, Link]) -> Iterator[KnowledgeBase]:
    linked = {link.link for link in gold.values()}
    entries = (POORER[name](entry, linked) for entry in files.read(Report(), lambda share, step: None))
    with tempfile.TemporaryDirectory(prefix="kbpassess-benchmark-") as folder:
        build_index(filter(None, entries), Path(folder, "index"))
        yield KnowledgeBase(Path(folder, "index"))


@contextmanager
def study_poorer(train: LinkingSet) -> Iterator[tuple[list[Case], dict[str, Link]]]:
    """Yield further cases and their links, under ids of their own: half the documents for each poorer base."""
    assert train.base is not None
    cases: list[Case] = []
    gold: dict[str, Link] = {}
    with ExitStack() as stack:
        for number, name in enumerate(POORER):
            base = stack.enter_context(open_poorer(name, train.base, dict(train.gold)))
            chosen = [m for m in train.mentions if _is_drawn(m.docid[::-1], 2) == bool(number) and m.id in train.gold]
            copies = [
                mention._replace(id=f"{name}/{mention.id}", docid=f"{name}/{mention.docid}") for mention in chosen
            ]
            cases += list(study(base, copies, {f"{name}/{docid}": text for docid, text in train.documents.items()}))
            gold |= {copy.id: train.gold[mention.id] for copy, mention in zip(copies, chosen, strict=True)}
        yield cases, gold
