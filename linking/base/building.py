"""Indexes a knowledge base in two passes, since an entry's relations can name entries that come later."""

import tempfile
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from zlib import crc32

import orjson
from tantivy import Document, Index

from linking.base.lead import find_type, infer_kind, list_given_names
from linking.base.profiles import list_initials, list_keys
from linking.base.schema import SUMMARY, make_schema, prepare
from linking.names import make_key
from linking.records import Entry
from linking.spotting import spot_names

Progress = Callable[[float, str], None]

LONGEST_TEXT = 2000
"""Characters kept of an entry's text. The opening says what it is, and long texts resemble everything."""

MOST_RELATIONS = 150
_WRITER_BYTES = 400_000_000
_BUCKETS = 1 << 25
"""Names in texts are counted by their hash, since there are too many to keep."""


def build_index(entries: Iterable[Entry], folder: Path, progress: Progress = lambda share, step: None) -> int:
    """Return the number of entries. The folder appears only when it is whole. `progress` covers the second pass."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".building-") as scratch:
        with Path(scratch, "entries").open("w+b") as spool:
            cited = array("I", bytes(4 * _BUCKETS))
            names, inward, types = _spool(entries, spool, cited)
            spool.seek(0)
            built = Path(scratch, "index")
            built.mkdir()
            # One thread numbers the documents alike every time, and ties between hits are broken by that number.
            writer = prepare(Index(make_schema(), str(built))).writer(_WRITER_BYTES, num_threads=1)
            for number, line in enumerate(spool):
                if number % 5000 == 0:
                    progress(number / len(names), "Indexing the knowledge base")
                writer.add_document(_make_document(*orjson.loads(line), names=names, inward=inward, cited=cited))
            writer.commit()
            writer.wait_merging_threads()
        built.joinpath(SUMMARY).write_bytes(orjson.dumps({"types": sorted(types)}))
        try:
            built.rename(folder)
        except OSError:
            if not folder.joinpath(SUMMARY).exists():  # Else another process built the same base meanwhile.
                raise
    return len(names)


def _spool(
    entries: Iterable[Entry], spool: IO[bytes], cited: "array[int]"
) -> tuple[dict[str, str], Counter[str], set[str]]:
    """Return each entry's name, how many entries relate to it, and the types that the base gives."""
    names: dict[str, str] = {}
    inward, types = Counter[str](), set[str]()
    for entry in entries:
        if entry.id in names:
            raise ValueError(f"Two entries have the id {entry.id}.")
        names[entry.id] = entry.name
        inward.update({other for _, other in entry.relations})
        types.add(entry.type)
        kept = replace(entry, text=entry.text[:LONGEST_TEXT]) if len(entry.text) > LONGEST_TEXT else entry
        cites = list({make_key(name): None for name, _ in spot_names(kept.text)})
        for key in cites:
            cited[_find_bucket(key)] += 1
        spool.write(orjson.dumps([kept, cites], option=orjson.OPT_APPEND_NEWLINE))
    if not names:
        raise ValueError("The knowledge base has no entries.")
    return names, inward, types - {""}


def _find_bucket(key: str) -> int:
    return crc32(key.encode()) % _BUCKETS


def _make_document(
    row: dict[str, Any], cites: list[str], *, names: dict[str, str], inward: Counter[str], cited: "array[int]"
) -> Document:
    related = [(predicate, other, names[other]) for predicate, other in row["relations"] if other in names]
    row["relations"], row["facts"] = related[:MOST_RELATIONS], row["facts"][:MOST_RELATIONS]
    row["kind"], row["given"], row["inward"] = infer_kind(row["text"]), list_given_names(row["text"]), inward[row["id"]]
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
    citations = cited[_find_bucket(make_key(row["title"] or row["name"]))]
    document.add_unsigned("popularity", row["inward"] + sum(row["anchors"].values()) + citations)
    document.add_bytes("entry", orjson.dumps(row))
    return document
