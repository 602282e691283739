"""Drive a whole evaluation through the API: create, upload, wait, judge, release and download the key.

    KBPASSESS_TOKEN=... python run_evaluation.py http://127.0.0.1:8000 NAME kbpassess/sample/harbour-news > key.tsv

The folder's own key is kept from the server, and stands in for an assessor.
"""

import json
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

VERDICTS = {"C": "correct", "R": "redundant", "X": "inexact", "W": "wrong"}
JUDGMENTS = 25


def send(url, body=None, content_type="application/json"):
    """GET, or with a body POST. Returns the reply's bytes."""
    headers = {"Authorization": f"Token {os.environ['KBPASSESS_TOKEN']}", "Content-Type": content_type}
    try:
        with urlopen(Request(url, body, headers)) as reply:
            return reply.read()
    except HTTPError as error:
        sys.exit(f"{url}: {error.code} {error.read().decode()}")


def call(url, fields=None):
    return json.loads(send(url, None if fields is None else json.dumps(fields).encode()) or "null")


def upload(api, folder):
    with TemporaryDirectory() as scratch:
        archive = Path(shutil.make_archive(f"{scratch}/files", "zip", folder)).read_bytes()
    boundary = uuid4().hex
    part = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = f'{part}"without_key"\r\n\r\ntrue\r\n{part}"files"; filename="files.zip"\r\n\r\n'
    body = head.encode() + archive + f"\r\n--{boundary}--\r\n".encode()
    return json.loads(send(f"{api}/uploads/", body, f"multipart/form-data; boundary={boundary}"))["id"]


def read_verdicts(key):
    """Return the verdict on each filler in each document, from a key in the 2013 layout."""
    rows = (line.split("\t") for line in key.read_text(encoding="utf-8").splitlines())
    return {(row[1], row[2], row[3]): VERDICTS.get(row[10], "wrong") for row in rows}


def main(server, name, folder):
    call(f"{server}/api/v1/evaluations/", {"name": name})
    api = f"{server}/api/v1/evaluations/{name}"

    number = upload(api, folder)
    while call(f"{api}/jobs/?unfinished=true")["count"]:
        time.sleep(0.5)
    report = call(f"{api}/uploads/{number}/")
    if report["state"] != "imported":
        sys.exit(f"The files were not taken: {report['problems'] or report['job']['error']}")

    verdicts = read_verdicts(Path(folder, "key.tsv"))
    for _ in range(JUDGMENTS):
        if not (item := call(f"{api}/next/", {})):
            break
        verdict = verdicts.get((f"{item['query']}:{item['slot']}", item["docid"], item["filler"]), "wrong")
        call(f"{api}/judgments/", {"item": item["id"], "verdict": verdict, "request_id": str(uuid4())})

    release = call(f"{api}/releases/", {"name": "v1"})
    print(f"Released {release['rows']} rows, with the checksum {release['checksum']}.", file=sys.stderr)
    sys.stdout.buffer.write(send(f"{api}/releases/{release['id']}/key.tsv"))


if __name__ == "__main__":
    main(*sys.argv[1:])
