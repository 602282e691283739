"""Indexes a knowledge base in two passes, since an entry's relations can name entries that come later."""

import errno
import os
import shutil
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import IO, Any

import numpy as np
import orjson
from tantivy import Document, Index

from linking.base.drafts import draft_folder
from linking.base.lead import find_type, infer_kind, list_given_names
from linking.base.profiles import list_initials, list_keys
from linking.base.register import Register
from linking.base.schema import CORE, SUMMARY, make_schema, prepare
from linking.names import make_key
from linking.records import Entry
from linking.scratch import open_scratch
from linking.spotting import spot_names

Progress = Callable[[float, str], None]

LONGEST_TEXT = 2000
"""Characters kept of an entry's text. The opening says what it is, and long texts resemble everything."""

CORE_SIZE = 500_000
"""A larger base gets a second index of this many of its most popular entries, for searches that match too many."""

MOST_RELATIONS = 150
_WRITER_BYTES = 400_000_000
_FULL_BYTES = 100_000


def build_index(entries: Iterable[Entry], folder: Path, progress: Progress = lambda share, step: None) -> int:
    """Return the number of entries. The folder appears only when it is whole. `progress` covers the second pass."""
    with draft_folder(folder) as built, open_scratch(folder.parent) as scratch:
        with (scratch / "entries").open("w+b") as spool, closing(Register(scratch / "register")) as register:
            try:
                _spool(entries, spool, register)
                _index_spool(spool, register, built, progress)
            except (ValueError, sqlite3.OperationalError) as error:
                # Tantivy may say no more than that its thread has died.
                if shutil.disk_usage(built).free < _FULL_BYTES:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.parent)) from error
                raise
        built.joinpath(SUMMARY).write_bytes(orjson.dumps({"types": sorted(register.types - {""})}))
    return register.size


def _spool(entries: Iterable[Entry], spool: IO[bytes], register: Register) -> None:
    for entry in entries:
        kept = replace(entry, text=entry.text[:LONGEST_TEXT]) if len(entry.text) > LONGEST_TEXT else entry
        cites = list({make_key(name): None for name, _ in spot_names(kept.text)})
        register.add(entry, cites)
        spool.write(orjson.dumps([kept, cites], option=orjson.OPT_APPEND_NEWLINE))
    spool.flush()
    if not register.size:
        raise ValueError("The knowledge base has no entries.")


def _index_spool(spool: IO[bytes], register: Register, folder: Path, progress: Progress) -> None:
    has_core = register.size > CORE_SIZE
    total, popularity = register.size + has_core * CORE_SIZE, array("q")

    def make_documents(lines: Iterable[bytes]) -> Iterator[Document]:
        spool.seek(0)
        for line in lines:
            if len(popularity) % 5000 == 0:
                progress(len(popularity) / total, "Indexing the knowledge base")
            document = _make_document(*orjson.loads(line), register=register)
            popularity.append(document["popularity"][0])
            yield document

    _write(make_documents(spool), folder)
    if has_core:
        is_chosen = np.zeros(register.size, bool)
        is_chosen[np.argsort(-np.array(popularity), kind="stable")[:CORE_SIZE]] = True
        _write(make_documents(compress(spool, is_chosen)), folder / CORE)


def _write(documents: Iterable[Document], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    # One thread numbers the documents alike every time, and ties between hits are broken by that number.
    writer = prepare(Index(make_schema(), str(folder))).writer(_WRITER_BYTES, num_threads=1)
    for document in documents:
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


def _make_document(row: dict[str, Any], cites: list[str], *, register: Register) -> Document:
    related = [(predicate, other, name) for predicate, other in row["relations"] if (name := register.find_name(other))]
    row["relations"], row["facts"] = related[:MOST_RELATIONS], row["facts"][:MOST_RELATIONS]
    row["kind"], row["given"] = infer_kind(row["text"]), list_given_names(row["text"])
    row["inward"] = register.count_inward(row["id"])
    row["cites"] = cites
    keys = set().union(*list_keys(row).values())
    own = make_key(row["name"].partition(", ")[0]).split() or [""]
    entity_type = row["type"] if row["type"] not in ("", "UKN") else find_type(row["kind"])

    document = Document()
    for field, values in {
        "id": [row["id"]],
        "name": [make_key(row["name"])],
        "key": keys,
        "cites": cites,
        "initials": list_initials(row["name"]),
        "sign": [f"{entity_type} first {own[0]}", f"{entity_type} last {own[-1]}"],
        "words": [" ".join({word for key in keys for word in key.split()})],
        "title": [row["title"] or row["name"]],
        "text": [row["text"]],
    }.items():
        for value in values:
            document.add_text(field, value)
    # A text that names "Dremmel" is taken to mean the entry of that title, and not "Dremmel (ship)".
    citations = register.count_citations(make_key(row["title"] or row["name"]))
    document.add_unsigned("popularity", row["inward"] + sum(row["anchors"].values()) + citations)
    document.add_bytes("entry", orjson.dumps(row))
    return document
