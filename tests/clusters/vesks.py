"""Namesakes with no knowledge base. A mention's id is a letter."""

from kbpassess.clusters.boards import load_board
from kbpassess.links.outcomes import resolve_links
from tests.links import marsh

DOCUMENTS = {
    "D1": "The baker Ivo Vesk sells rye. Ivo Vesk rises early, and Ivo Vesk kneads.",
    "D2": "Judge Ivo Vesk ruled. Ivo Vesk retires.",
    "D3": "Pilot Ivo Vesk landed.",
    "D4": "Una Osk bakes. Una Osk sells rye.",
}
MENTIONS = {q: ("Ivo Vesk", d) for d, ids in {"D1": "abc", "D2": "de", "D3": "f"}.items() for q in ids} | dict.fromkeys(
    "xy", ("Una Osk", "D4")
)
FILES = {
    "queries.xml": marsh.write_queries(MENTIONS),
    "docs.jsonl": marsh.write_lines({"id": docid, "text": text} for docid, text in DOCUMENTS.items()),
}
START = "abc de f xy"


def read_ids(evaluation):
    return {mention.id: link.link for mention, link, *_ in resolve_links(evaluation)}


def read_groups(evaluation):
    ids = read_ids(evaluation)
    return " ".join(sorted("".join(q for q in ids if ids[q] == cluster) for cluster in set(ids.values())))


def find_board(evaluation, query_id="a"):
    return load_board(evaluation, marsh.find(evaluation, query_id).placing.name_id)


def move(person, query_ids, to=None):
    items = [marsh.find(person.evaluation, query_id).pk for query_id in query_ids]
    return person.act("move", items=items, cluster=to and read_ids(person.evaluation)[to])


def merge(person, source, into):
    ids = read_ids(person.evaluation)
    return person.act("merge", clusters=[ids[source]], into=ids[into])


def confirm(person):
    board = find_board(person.evaluation)
    return person.act("confirm", name=board.name.pk, version=board.version)
