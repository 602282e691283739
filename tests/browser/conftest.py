"""One real installation and one Chromium serve all these tests. Each test has an evaluation of its own."""

import os
import shutil
from importlib.util import find_spec
from itertools import count
from urllib.parse import urlsplit

import pytest

from tests.installation import SAMPLE, install

collect_ignore_glob = [] if find_spec("playwright") else ["test_*.py"]

PASSWORD = "a long test password"
_numbers = count(1)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with install(tmp_path_factory.mktemp("browser")) as installation:
        installation.serve()
        yield installation


@pytest.fixture(scope="package")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-background-networking", "--disable-component-update", "--disable-quic"],
        )


@pytest.fixture
def open_page(server, chromium):
    """Open a page in a browser profile of its own. A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def open_page():
        contexts.append(chromium.new_context(base_url=server.url, viewport={"width": 1360, "height": 800}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("response", lambda reply: reply.status >= 500 and faults.append(reply.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


class Site:
    """An evaluation on the server, with the means to be a member of it and to read its key."""

    def __init__(self, server, open_page, folder):
        self.server, self._open_page, self._folder = server, open_page, folder
        self.name = f"evaluation-{next(_numbers)}"
        self.path = f"/e/{self.name}"
        self.password = PASSWORD

    def load(self, path, *options):
        self.server.run("import", self.name, path, *options)
        return self

    def join(self, role="assessor"):
        """Return a page logged in as a new member, whose name is `page.username`."""
        page = self._open_page()
        page.username = f"person-{next(_numbers)}"
        link = self.server.run("user", page.username, "--evaluation", self.name, "--role", role).stdout
        page.goto(urlsplit(link.strip()).path)
        page.fill("[name=new_password1]", PASSWORD)
        page.fill("[name=new_password2]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("/")
        return page

    def read_key(self):
        """Return the exported key's rows, each as its list of columns."""
        self.server.run("export", self.name, self._folder / "export")
        text = (self._folder / "export" / "key.tsv").read_text(encoding="utf-8")
        return [line.split("\t") for line in text.split("\n") if line]


@pytest.fixture
def site(server, open_page, tmp_path):
    return Site(server, open_page, tmp_path)


@pytest.fixture
def sample(site):
    return site.load(SAMPLE, "--without-key")


FAMILY = (
    '<DOC id="D1" type="story" >\r\n<TEXT>\r\n<P>\r\n'
    "🎻 Odile Marchand of Marchand &amp; Daughters has three children:\r\n"
    "Teo Marchand, known as Teodor, then Lise Marchand and\r\n𝒜da Marchand. Her friend Piet <b>Oster</b> visits.\r\n"
    "</P>\r\n</TEXT>\r\n</DOC>\r\n"
)


@pytest.fixture
def family(site, tmp_path):
    """One kit of four responses, in a document whose offsets a browser could easily miscount."""
    folder = tmp_path / "family"
    (folder / "runs").mkdir(parents=True)
    (folder / "docs.sgm").write_bytes(FAMILY.encode())
    (folder / "queries.xml").write_text(
        '<kbpslotfill><query id="Q1"><name>Odile Marchand</name><docid>D1</docid><enttype>PER</enttype></query>'
        "</kbpslotfill>"
    )

    def cite(words):
        return f"{FAMILY.index(words)}-{FAMILY.index(words) + len(words) - 1}"

    support = f"{cite('Odile Marchand')}\t{FAMILY.index('Odile')}-{FAMILY.index('visits')}"
    lines = [
        f"Q1\tper:children\tone_1\tD1\t{filler}\t{cite(filler)}\t{support}\t0.{9 - rank}\n"
        for rank, filler in enumerate(["Teo Marchand", "Teodor", "Lise Marchand", "Piet"])
    ]
    (folder / "runs" / "one_1").write_text("".join(lines))
    site.text = FAMILY
    return site.load(folder)
