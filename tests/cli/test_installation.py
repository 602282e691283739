"""The commands that need a database, in processes of their own."""

import json
import re
import shutil
import signal
import urllib.request
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest
from django.conf import settings

from tests import quill
from tests.installation import SAMPLE, install


def log_in(installation, name, password):
    """Return a function that reads pages as that person."""
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def read(path, form=None):
        with browser.open(installation.url + path, form and urlencode(form).encode(), timeout=30) as reply:
            return reply.read().decode()

    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', read("/accounts/login/"))[1]
    read("/accounts/login/", {"username": name, "password": password, "csrfmiddlewaretoken": token})
    return read


def test_the_demo_lets_people_in_stops_whole_and_loads_only_once(installation):
    keys = []
    for _ in range(2):
        demo = installation.serve("demo")
        assert installation.find_in_log(f"is at {installation.url}/")
        admin, assessor, _ = installation.find_in_log(r"user: (\S+) +password: (\S+)")[-3:]
        assert "Harbour news" in log_in(installation, *assessor)("/")
        read = log_in(installation, *admin)
        keys.append(read("/e/harbour-news/export/key.tsv"))
        assert len(set(re.findall(r"/files/\d+/", read("/e/harbour-news/files/")))) == 2

        assert installation.has_processes()
        demo.send_signal(signal.SIGINT)
        assert demo.wait(30) == 0
        assert not installation.has_processes()
    assert keys[0] == keys[1] != ""
    assert not installation.find_in_log("Traceback")


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    with install(tmp_path_factory.mktemp("commands")) as installation:
        installation.run("import", "news", SAMPLE)
        yield installation


def test_the_exported_key_scores_the_runs_as_the_imported_one_does(imported, tmp_path):
    (tmp_path / "key.tsv").write_text("An earlier key.")
    assert "0 unjudged responses" in imported.run("export", "news", tmp_path).stdout
    assert [kept.read_text() for kept in tmp_path.glob(".key.tsv.*")] == ["An earlier key."]
    shutil.copytree(SAMPLE / "runs", tmp_path / "runs")
    assert imported.run("score", tmp_path).stdout == imported.run("score", SAMPLE).stdout


def test_a_printed_token_opens_the_api_of_a_served_evaluation(imported):
    imported.run("import", "fresh", SAMPLE, "--without-key")
    printed = imported.run("user", "robot", "--evaluation", "fresh", "--role", "assessor", "--token").stdout
    assert re.fullmatch(r"\w+\n", printed)
    imported.serve("serve", "--no-workers")
    headers = {"Authorization": f"Token {printed.strip()}"}
    call = urllib.request.Request(f"{imported.url}/api/v1/evaluations/fresh/next/", b"", headers)
    with urllib.request.urlopen(call, timeout=30) as reply:
        assert {"id", "query", "slot", "filler"} <= set(json.load(reply))
    call.add_unredirected_header(
        "Content-Length", str(settings.UPLOAD_MAX_BYTES + 1)
    )  # Refused before any of it is sent.
    with pytest.raises(HTTPError, match="413"):
        urllib.request.urlopen(call, timeout=30)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("import broken {}", "run.tsv:2: error"),
        ("import a/b {}", "cannot name an evaluation"),
        ("export broken {}", "no evaluation named 'broken'"),
        ("export news {}/run.tsv/out", "Not a directory"),
        ("user a/b --token", "cannot be a user name"),
    ],
)
def test_bad_input_gets_a_message_and_no_traceback(imported, tmp_path, command, message):
    (tmp_path / "run.tsv").write_text(quill.write_run("wren_1", ("age", "52")) + "Q1\tper:age\n")
    result = imported.run(*(word.format(tmp_path) for word in command.split()), check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
