"""Awkward text, and what spreadsheets do to a file."""

import csv
import io

PIECES = [
    *"'\"=+-@＝ ,;\\\u00a0\u2028\x85\ufeff\u202e",
    *("''", "007", "1e5", "3-12", "May 5", "TRUE", "SUM(A1)", "Øystein", "شركة", "𝔘", "e\u0301", "{", "null"),
]
BREAKS = ["\t", "\n", "\r", "\r\n"]


def draw_text(dice, pieces=PIECES):
    anything = chr(dice.choice([dice.randrange(0x21, 0xD800), dice.randrange(0xE000, 0x110000)]))
    return "".join(dice.choices([*pieces, anything], k=dice.randint(1, 4)))


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def write_rows(rows, separator=","):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


SAVINGS = {
    "as written": ("csv", str.encode),
    "semicolons": ("csv", lambda text: write_rows(read_rows(text), ";").encode("utf-8-sig")),
    "no mark": ("csv", lambda text: write_rows(read_rows(text)).encode()),
    "unicode text": ("csv", lambda text: write_rows(read_rows(text), "\t").encode("utf-16")),
    "json lines": ("jsonl", str.encode),
}
