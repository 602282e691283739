"""Makes large pools from a small one."""

import re
import shutil
from pathlib import Path


def multiply(source: Path, target: Path, copies: int) -> Path:
    """Write a pool with each query repeated under new ids."""
    (target / "runs").mkdir(parents=True)
    shutil.copyfile(source / "docs.sgm", target / "docs.sgm")
    queries = "".join(re.findall(r"<query .*?</query>", (source / "queries.xml").read_text("utf-8"), re.DOTALL))
    repeated = "".join(queries.replace('<query id="', f'<query id="C{copy}') for copy in range(copies))
    (target / "queries.xml").write_text(f"<kbpslotfill>{repeated}</kbpslotfill>", "utf-8")
    for file in [source / "slots.txt", *(source / "runs").iterdir()]:
        lines = file.read_bytes().splitlines(keepends=True)
        with (target / file.relative_to(source)).open("wb") as copy:
            copy.writelines(b"C%d%s" % (c, line) for c in range(copies) for line in lines)
    rows = [row.split(b"\t", 1) for row in (source / "key.tsv").read_bytes().splitlines(keepends=True)]
    with (target / "key.tsv").open("wb") as key:
        key.writelines(b"%s\tC%d%s" % (n, c, rest) for n, rest in rows for c in range(copies))
    return target
