from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from linking.records import NIL

if TYPE_CHECKING:
    from linking.base.index import KnowledgeBase


def open_base(evaluation: Evaluation) -> "KnowledgeBase | None":
    if evaluation.base is None:
        return None
    folder = settings.HOME / evaluation.base.folder
    if not folder.is_dir():
        raise Refusal("The knowledge base's index is missing from the home folder. An admin must upload it again.")
    return open_index(folder)


@lru_cache(maxsize=4)
def open_index(folder: Path) -> "KnowledgeBase":
    """An index is named by its checksum and never changes, so each process opens it once."""
    from linking.base.index import KnowledgeBase

    return KnowledgeBase(folder)


def name_link(base: "KnowledgeBase | None", link: str) -> str:
    """Return the entry's title, or the link itself if it is NIL or the base lacks it."""
    entry = base.get(link) if base and link not in ("", NIL) else None
    return entry.title or entry.name if entry else link
