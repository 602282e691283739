"""Start the installed `kbpassess demo`, log in, and fetch the judging pages with every static file that they need."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, Request, build_opener

PROGRAM = Path(sys.executable).with_name("kbpassess")
PAGES = ["/e/harbour-news/judge/", "/e/world-workshops/judge/", "/e/harbour-links/review/", "/api/v1/"]
TOKEN = r'name="csrfmiddlewaretoken" value="(\w+)"'
STATIC_FILE = re.compile(r'(?:href|src)="(/static/[^"]+)"|\b(?:from|import) "(\./[^"]+\.js)"')

browser = build_opener(HTTPCookieProcessor())


def fetch(url: str, body: str = "", headers: dict[str, str] | None = None) -> str:
    try:
        with browser.open(Request(url, body.encode() or None, headers or {}), timeout=60) as reply:
            if not body and reply.url != url:
                sys.exit(f"{url} led to {reply.url}.")
            return reply.read().decode()
    except HTTPError as error:
        sys.exit(f"{url} answered {error.code}.")


def find(pattern: str, text: str) -> re.Match[str]:
    return re.search(pattern, text) or sys.exit(f"Expected {pattern} in:\n{text}")


def log_in(address: str, greeting: str) -> None:
    name, password = find(r"assessor +user: (\S+) +password: (\S+)", greeting).groups()
    door = urljoin(address, "/accounts/login/")
    token = find(TOKEN, fetch(door))[1]
    fetch(door, urlencode({"username": name, "password": password, "csrfmiddlewaretoken": token}))


def open_pages(address: str) -> None:
    urls = [urljoin(address, page) for page in PAGES]
    for url in urls:  # The list grows, since scripts import others.
        needed = {urljoin(url, linked or imported) for linked, imported in STATIC_FILE.findall(fetch(url))}
        urls += sorted(needed.difference(urls))
    find("/static/js/judging.js", "\n".join(urls))
    print(f"The demo served {len(PAGES)} pages and {len(urls) - len(PAGES)} static files.")


def deal_cards(address: str) -> None:
    """Make the call by which the judging page gets its items."""
    page = fetch(urljoin(address, PAGES[0]))
    path, user = find(r'data-sync="(\S+)" data-user="(\d+)"', page).groups()
    headers = {"Content-Type": "application/json", "X-CSRFToken": find(TOKEN, page)[1]}
    reply = fetch(urljoin(address, path), json.dumps({"user": int(user), "actions": [], "cards": []}), headers)
    if not json.loads(reply)["cards"]:
        sys.exit(f"The demo has nothing to judge: {reply}")


def wait_for_health() -> None:
    """`doctor` succeeds only once both workers have started."""
    deadline = time.monotonic() + 180
    while (doctor := subprocess.run([PROGRAM, "doctor"], capture_output=True, text=True)).returncode:
        if time.monotonic() > deadline:
            sys.exit(doctor.stdout + doctor.stderr)
        time.sleep(2)  # Workers give way to other processes, this one included.


def main() -> None:
    command = [PROGRAM, "demo", "--port", os.environ.get("CI_PORT", "0")]
    with TemporaryDirectory() as home:
        os.environ["KBPASSESS_HOME"] = home
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
            try:
                greeting = ""
                while "Ctrl-C" not in greeting and (line := demo.stdout.readline()):
                    greeting += line
                address = find(r"is at (http\S+)", greeting)[1]
                log_in(address, greeting)
                open_pages(address)
                deal_cards(address)
                wait_for_health()
            finally:
                demo.send_signal(signal.SIGINT)
    sys.exit(demo.returncode)


if __name__ == "__main__":
    main()
