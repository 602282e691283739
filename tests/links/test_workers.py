"""Linking on real Celery workers."""

import subprocess
import sys
from collections import Counter

from tests.installation import SAMPLE, wait_for

LINKS = SAMPLE.with_name("harbour-links")

# The sample would fit in one chunk. A worker holds its first chunk until as many workers have one as are expected,
# since either could otherwise finish them all. So the chunks of two workers also run at the same time.
WORKER = """
import os, sys, time
from pathlib import Path
from kbpassess.cli import main
from kbpassess.cli.database import open_database

open_database()
from django.conf import settings
from kbpassess.evaluations.creation import create_evaluation
from kbpassess.links import chunks, diagnosing
from kbpassess.uploads.receiving import queue_import
import linking.chunks

def link_chunk(evaluation, *arguments, link=chunks.link_chunk, **part):
    settings.HOME.joinpath(f"{evaluation.name}.{os.getpid()}").touch()
    while len(list(settings.HOME.glob(f"{evaluation.name}.*"))) < {"one": 1, "two": 2}[evaluation.name]:
        time.sleep(0.02)
    link(evaluation, *arguments, **part)
    os.write(1, f"{evaluation.name}: a chunk by {os.getpid()}\\n".encode())

linking.chunks.CHUNK_MENTIONS, chunks.link_chunk = 8, link_chunk
diagnosing.diagnose_linker = lambda evaluation, _: os.write(1, f"{evaluation.name}: the last job\\n".encode())
queue_import(create_evaluation(name=sys.argv[1]), Path(sys.argv[2]), label="sample", without_key=True)
main(["worker"])
"""


def test_two_workers_share_the_chunks_and_link_as_one_does(installation, tmp_path):
    for seed, name in enumerate(["one", "two"], 1):  # The first worker stays, and the second joins it.
        with installation.log.open("a") as log:
            environment = installation.environment | {"PYTHONHASHSEED": str(seed)}
            command = [sys.executable, "-c", WORKER, name, LINKS, "worker"]
            installation.processes.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
        wait_for(lambda: installation.find_in_log(f"{name}: the last job|Traceback"), 120)  # noqa: B023
        assert not installation.find_in_log("Traceback"), installation.log.read_text()
        assert " 0 not linked" in installation.run("export", name, tmp_path / name).stdout

    alone, shared = (Counter(installation.find_in_log(rf"{name}: a chunk by (\d+)")) for name in ["one", "two"])
    assert (len(alone), len(shared)) == (1, 2)
    assert shared.total() == alone.total() > 4
    links = (tmp_path / "one" / "links.tab").read_text()
    assert len(links.splitlines()) == (LINKS / "queries.xml").read_text().count("<query ")
    assert (tmp_path / "two" / "links.tab").read_text() == links
