"""From triples in any order to entries, by way of a temporary SQLite file."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter

from kbpassess.formats.bases import vocabulary
from kbpassess.formats.bases.entries import check_entry, drop_qualifier
from kbpassess.formats.bases.triples import Triple
from kbpassess.formats.bases.vocabulary import Role
from kbpassess.formats.problems import BadInputError, Report
from linking.records import Entry

Pair = tuple[str, str]
"""A predicate and its value."""

_Row = tuple[str, int, str, str]

COMPOUND_SIDES = 32
"""A nameless node with more members than this is a list, not an n-ary relation, and relates nothing."""
MOST_VALUES = 10_000
"""How many values of one role an entry keeps."""
_BATCH = 20_000

_SCHEMA = "CREATE TABLE triple (subject TEXT, role INTEGER, predicate TEXT, value TEXT)"
# `entity` lists what becomes an entry. A compound value is a node with no name in any language, and its sides are the
# entities that it points to or that point to it. Every two sides are related, in both directions (CEA LIST 2015,
# sections 2.2 and 2.5.1), except two that only point to it: they merely share something unnamed.
_DERIVE = f"""
CREATE INDEX by_subject ON triple (subject, role);

CREATE TABLE entity (id TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO entity
SELECT subject FROM triple GROUP BY subject
HAVING min(role) <= {Role.SECOND_NAME} AND max(role) < {Role.REDIRECT}
    AND NOT max(role = {Role.CLASS} AND value = '{vocabulary.EXCLUDED}') AND NOT is_property(subject);

CREATE TABLE compound (id TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO compound
SELECT subject FROM triple GROUP BY subject
HAVING min(role) >= {Role.CLASS} AND max(role) < {Role.REDIRECT} AND NOT max(role = {Role.CLASS});

CREATE TABLE side (node TEXT, entity TEXT, points INTEGER, predicate TEXT, PRIMARY KEY (node, entity, points))
WITHOUT ROWID;
INSERT OR IGNORE INTO side
SELECT value, subject, 1, predicate FROM triple
WHERE role = {Role.RELATION} AND +value IN compound AND +subject IN entity;
INSERT OR IGNORE INTO side
SELECT subject, value, 0, predicate FROM triple
WHERE role = {Role.RELATION} AND +subject IN compound AND +value IN entity;
DELETE FROM side WHERE node IN (SELECT node FROM side GROUP BY node HAVING count(DISTINCT entity) > {COMPOUND_SIDES});

INSERT INTO triple
SELECT one.entity, {Role.RELATION}, other.predicate, other.entity FROM side one JOIN side other USING (node)
WHERE one.entity != other.entity AND NOT (other.points AND (one.points OR EXISTS (
    SELECT 1 FROM side WHERE node = other.node AND entity = other.entity AND points = 0)));

INSERT INTO triple
SELECT side.entity, {Role.FACT}, fact.predicate, fact.value
FROM (SELECT node FROM side GROUP BY node) nodes
CROSS JOIN side ON side.node = nodes.node AND side.points
CROSS JOIN triple fact ON fact.subject = nodes.node AND fact.role = {Role.FACT};

INSERT INTO triple
SELECT value, {Role.ALIAS}, '', predicate FROM triple WHERE role >= {Role.REDIRECT} AND predicate != '';
"""
_GATHER = f"""
SELECT id, role, predicate, value FROM entity CROSS JOIN triple ON subject = id
WHERE role != {Role.RELATION} OR +value IN entity ORDER BY id
"""
_LABEL = f"SELECT min(value) FROM triple WHERE subject = ? AND role = {Role.NAME}"


class Graph:
    """Takes the triples of any number of files, and then gives the entries in order of id."""

    def __init__(self) -> None:
        # With no name, SQLite spills to a file that it has already unlinked, so not even a crash leaves it behind.
        self._database = sqlite3.connect("")
        self._database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; {_SCHEMA}")
        self._database.create_function("is_property", 1, vocabulary.is_property, deterministic=True)
        self._label = lru_cache(maxsize=2**16)(self._look_up_label)

    def close(self) -> None:
        self._database.close()

    def stage(self, triples: Iterable[Triple], tell: Callable[[], None]) -> None:
        remaining = iter(triples)
        while batch := list(islice(remaining, _BATCH)):
            self._database.executemany("INSERT INTO triple VALUES (?, ?, ?, ?)", filter(None, map(_interpret, batch)))
            tell()

    def assemble(self, file: str, report: Report) -> Iterator[tuple[float, Entry]]:
        """Yield each entry with the share of them that came before it."""
        self._database.executescript(_DERIVE)
        (total,) = self._database.execute("SELECT count(*) FROM entity").fetchone()
        for done, (node, rows) in enumerate(groupby(self._database.execute(_GATHER), key=itemgetter(0))):
            values: defaultdict[int, set[Pair]] = defaultdict(set)
            for _, role, predicate, value in rows:
                if len(values[role]) < MOST_VALUES:
                    values[role].add((self._label(predicate), value))
            try:
                yield done / total, _build_entry(node, values)
            except BadInputError as error:
                # Nobody can be asked to edit a public dump for the sake of a page such as NIL_(band).
                report.warn(file, None, f"{error.message} The entry was left out.", error.remedy)

    def _look_up_label(self, predicate: str) -> str:
        if not vocabulary.is_property(predicate):
            return predicate
        return str(self._database.execute(_LABEL, (predicate,)).fetchone()[0] or predicate)


def _interpret(triple: Triple) -> _Row | None:
    meaning, subject = vocabulary.interpret_predicate(triple.predicate), vocabulary.name_node(triple.subject)
    if meaning is None or subject is None:
        return None
    role, predicate = meaning
    if triple.language is None:
        value = (vocabulary.classify if role is Role.CLASS else vocabulary.name_node)(triple.value)
        if role >= Role.REDIRECT:  # The page's title is another name for its target.
            predicate = drop_qualifier(vocabulary.spell_resource(triple.subject))
        return (subject, role, predicate, value) if value and role >= Role.CLASS else None

    text = triple.value.strip()
    if triple.language.partition("-")[0] not in ("", "en"):
        return (subject, Role.TRANSLATION, "", text) if text and role <= Role.ALIAS else None
    if role is Role.NAME and triple.language not in ("", "en"):
        role = Role.SECOND_NAME
    role = Role.FACT if role is Role.RELATION else role
    return (subject, role, predicate, text) if text and (role < Role.CLASS or role is Role.FACT) else None


def _build_entry(node: str, values: defaultdict[int, set[Pair]]) -> Entry:
    def list_texts(*roles: Role) -> list[str]:
        return [text for role in roles for _, text in sorted(values[role])]

    label, *other_names = list_texts(Role.NAME, Role.SECOND_NAME, Role.ALIAS)
    name = drop_qualifier(label)
    check_entry(node, name)
    # Names in other scripts could never match an English mention.
    translations = [text for text in list_texts(Role.TRANSLATION) if max(text) < "\u0250"]
    classes = list_texts(Role.CLASS)
    return Entry(
        node,
        name,
        next(map(vocabulary.spell_title, list_texts(Role.TITLE)), label),
        max(list_texts(Role.ABSTRACT) or list_texts(Role.SUMMARY), key=len, default=""),
        next((kind for kind in vocabulary.TYPES if kind in classes), ""),
        tuple(alias for alias in dict.fromkeys([*other_names, *translations]) if alias not in (name, label)),
        relations=tuple(sorted(pair for pair in values[Role.RELATION] if pair[1] != node)),
        facts=tuple(sorted(values[Role.FACT])),
    )
