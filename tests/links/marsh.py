"""A tiny linking evaluation, and ways to act on it."""

import json
from uuid import uuid4

from kbpassess.jobs.runner import run_jobs_here
from kbpassess.links.linking import note_correction
from kbpassess.links.mentions import select_mentions
from kbpassess.links.outcomes import resolve_links
from kbpassess.work.decisions import Change, decide, perform

ENTRIES = [
    {"id": "E1", "name": "Marta Quill", "type": "PER", "text": "Marta Quill is a poet from Dremmel."},
    {"id": "E2", "name": "Dremmel", "type": "GPE", "text": "Dremmel is a market town in Orvia."},
    {"id": "E3", "name": "Orvia", "type": "GPE", "text": "Orvia is a country of marshes."},
]
DOCUMENTS = {
    "D1": "The poet Marta Quill left Dremmel, a market town.",
    "D2": "Ivo Vesk toured Orvia. Later Vesk went home.",
}
MENTIONS = {
    "EL1": ("Marta Quill", "D1"),
    "EL2": ("Dremmel", "D1"),
    "EL3": ("Ivo Vesk", "D2"),
    "EL4": ("Orvia", "D2"),
    "EL5": ("Vesk", "D2"),
}
GOLD = "EL1\tE1\tPER\nEL2\tE2\tGPE\nEL3\tNIL0001\tPER\n"


def write_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def write_queries(mentions):
    queries = (f'<query id="{q}"><name>{name}</name><docid>{d}</docid></query>' for q, (name, d) in mentions.items())
    return f"<kbpentlink>{''.join(queries)}</kbpentlink>"


FILES = {
    "queries.xml": write_queries(MENTIONS),
    "docs.jsonl": write_lines({"id": docid, "text": text} for docid, text in DOCUMENTS.items()),
    "kb/entries.jsonl": write_lines(ENTRIES),
}


def finish(evaluation):
    while evaluation.jobs.filter(state="queued").exists():
        run_jobs_here(evaluation)
    evaluation.refresh_from_db()


def upload(admin, files, **fields):
    sent = admin.upload(files, **fields)
    finish(admin.evaluation)
    return sent


def find(evaluation, query_id):
    return select_mentions(evaluation).get(query_id=query_id)


def correct(person, query_id, label):
    def link(action, task):
        decide(action, [Change(task, "verdict", {"label": label, "type": "PER"})])

    perform(person.member, uuid4(), link, task=find(person.evaluation, query_id).pk)
    note_correction(person.evaluation)


def read_links(evaluation):
    return {mention.id: (link.link, source) for mention, link, source, _ in resolve_links(evaluation)}
