"""Mentions with proposals that are written here, so that no test depends on what the linker makes of them."""

import json

import pytest

from kbpassess.links.models import LinkProposal, Mention
from kbpassess.work.models import Task

ENTRIES = [
    {"id": "E1", "name": "Maren Quill", "type": "PER", "text": "A <i>poet</i>.", "relations": [["birthplace", "E3"]]},
    {"id": "E2", "name": "Quill Press", "type": "ORG", "text": "A publisher."},
    {"id": "E3", "name": "Dremmel", "type": "GPE"},
    {"id": "E4", "name": "Dremmel Athletic", "type": "ORG", "anchors": {"Dremmel Athletic": 90}},
]
DOCUMENTS = {"D1": "Maren Quill wrote. Quill won. QUILL left Dremmel.", "D2": "Quill prints books."}
MENTIONS = {
    "first": ("Quill", "D1", 19, "Maren Quill"),
    "shouted": ("QUILL", "D1", 30, "QUILL"),
    "full": ("Maren Quill", "D1", 0, "Maren Quill"),
    "elsewhere": ("Quill", "D2", 0, "Quill"),
    "town": ("Dremmel", "D1", 41, "Dremmel"),
    "lost": ("Vesk", "D9", 0, None),
}


@pytest.fixture
def mentions(empty, admin):
    """The id of each mention. They are queued in the order above, and the last has no document and no proposal."""
    queries = "".join(
        f'<query id="{key}"><name>{name}</name><docid>{docid}</docid>'
        f"<beg>{beg}</beg><end>{beg + len(name) - 1}</end></query>"
        for key, (name, docid, beg, _) in MENTIONS.items()
    )
    admin.upload(
        {
            "queries.xml": f"<kbpentlink>{queries}</kbpentlink>",
            "docs.jsonl": "\n".join(json.dumps({"id": docid, "text": text}) for docid, text in DOCUMENTS.items()),
            "kb/entries.jsonl": "\n".join(map(json.dumps, ENTRIES)),
            "runs/secretteam_1": "first\tE2\n",
        }
    )
    empty.refresh_from_db()
    ids = dict(Mention.objects.values_list("query_id", "pk"))
    LinkProposal.objects.all().delete()
    for position, (key, (*_, name)) in enumerate(MENTIONS.items()):
        Task.objects.filter(pk=ids[key]).update(position=position)
        if name:
            LinkProposal.objects.create(
                mention_id=ids[key],
                link="E1",
                type="PER",
                confidence=0.73,
                name=name,
                variants=[["surname", name]] if key == "first" else [],
                choices=[["E1", 0.73, ["same name"]], ["E2", 0.2, []]],
            )
    return ids


@pytest.fixture
def read_links(mentions):
    def read_links():
        decided = Mention.objects.exclude(verdict="")
        return {mention.query_id: (mention.verdict, mention.outcome["verdict"]["type"]) for mention in decided}

    return read_links
