"""A tiny invented evaluation in the 2013 layout: five kits, two runs, and one filler cited twice."""

TEXT = (
    '<DOC id="D1" type="story" >\n<HEADLINE>\nA poet at home\n</HEADLINE>\n<TEXT>\n<P>\n'
    "Maren Quill, 52, is a poet who lives in Dunholt with her husband Bram Osk.\n"
    "Her children are Ivo Vesk, Pia Vesk and Oda Vesk. Zed visits.\nShe worked for Osk &amp; Sons.\n"
    "</P>\n</TEXT>\n</DOC>"
)
QUERIES = (
    '<kbpslotfill><query id="Q1"><name>Maren Quill</name><docid>D1</docid><enttype>PER</enttype></query></kbpslotfill>'
)


def cite(words):
    return f"{TEXT.index(words)}-{TEXT.index(words) + len(words) - 1}"


def provenance(filler):
    return f"D1\t{filler}\t{cite(filler)}\t{cite('Maren Quill')}\t{TEXT.index('Maren')}-{TEXT.index(' Zed')}"


def write_run(name, *answers):
    return "".join(f"Q1\tper:{slot}\t{name}\t{provenance(filler)}\t0.5\n" for slot, filler in answers)


def write_key(*rows):
    """Each row is a child's name, a judgment and a class."""
    return "".join(f"1\tQ1:per:children\t{provenance(f)}\tC\tC\tC\t{code}\t{number}\n" for f, code, number in rows)


def children(*fillers):
    return [("children", filler) for filler in fillers]


FILES = {
    "queries.xml": QUERIES,
    "docs.sgm": TEXT,
    "runs/a": write_run("kestrel_1", *children("Ivo Vesk", "Pia Vesk", "Zed"), ("age", "52"), ("title", "poet")),
    "runs/b": write_run(
        "osprey_1", *children("Ivo Vesk", "Ivo"), ("spouse", "Bram Osk"), ("cities_of_residence", "Dunholt")
    )
    + f"Q1\tper:children\tosprey_1\tD1\tIVO VESK\t{cite('Ivo Vesk')}\t\t\t0.1\n",
}
RESPONSES = 9
