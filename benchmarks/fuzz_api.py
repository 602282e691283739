"""Look for server errors in the API with schemathesis, on a scratch demo, as admin and as assessor.

uv venv /tmp/fuzz && uv pip install -p /tmp/fuzz schemathesis
python -m benchmarks.fuzz_api /tmp/fuzz/bin/schemathesis
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import Request, urlopen

import click

# Each sample, with the words that mark the calls which it lacks and the list that holds some of its items.
_SAMPLES = {
    "harbour-news": ("Only in entity linking", "kits/"),
    "harbour-links": ("Only in slot filling", "mentions/"),
}
_KBPASSESS = [sys.executable, "-m", "kbpassess"]


@click.command(help=__doc__)
@click.argument("schemathesis", type=click.Path(exists=True, resolve_path=True))
@click.option("--port", default=8390, show_default=True)
@click.option("--examples", default=20, show_default=True, help="For each call.")
@click.option("--seconds", default=300, show_default=True, help="For each role in each sample.")
@click.option("--phases", default="coverage,fuzzing", show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(schemathesis: str, port: int, examples: int, seconds: int, phases: str, seed: int) -> None:
    url, failures = f"http://127.0.0.1:{port}", 0
    options = ["--checks=not_a_server_error", f"--max-examples={examples}", f"--max-time={seconds}", f"--seed={seed}"]
    options += [f"--url={url}", f"--phases={phases}", "--no-shrink", "--warnings=off", "--suppress-health-check=all"]
    with TemporaryDirectory() as folder, _serve(Path(folder), port):
        for name, (absent, listing) in _SAMPLES.items():
            tokens = {role: _make_token(name, role) for role in ("assessor", "admin")}
            schema = _fetch(f"{url}/api/v1/schema/", tokens["admin"])
            rows = _fetch(f"{url}/api/v1/evaluations/{name}/{listing}", tokens["admin"])["results"]
            Path(folder, "schemathesis.toml").write_text(_configure(name, [row["id"] for row in rows[:10]]))
            for role, token in tokens.items():
                click.echo(f"\n{name}, as {role}")
                closed = [absent, "For admins."] if role == "assessor" else [absent]
                Path(folder, "schema.json").write_text(json.dumps(_keep_open(schema, closed)))
                command = [schemathesis, "run", "schema.json", f"--header=Authorization: Token {token}", *options]
                failures += subprocess.run(command, cwd=folder, check=False).returncode
                _fetch(f"{url}/api/v1/evaluations/{name}/", token)  # Fails if it has shut itself out.
    sys.exit(bool(failures))


@contextmanager
def _serve(folder: Path, port: int) -> Iterator[None]:
    os.environ["KBPASSESS_HOME"] = str(folder / "home")
    for variable in ("DATABASE_URL", "CELERY_BROKER_URL"):  # Never someone's real data.
        os.environ.pop(variable, None)
    server = subprocess.Popen([*_KBPASSESS, "demo", f"--port={port}"], stdout=subprocess.PIPE, text=True)
    try:
        # Only this server's own greeting shows that it holds the port, and it comes once the samples are in.
        if not any("password:" in line for line in server.stdout or []):
            raise click.ClickException("The demo did not start.")
        time.sleep(1)
        yield
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()


def _make_token(name: str, role: str) -> str:
    command = [*_KBPASSESS, "user", f"fuzz-{role}", f"--evaluation={name}", f"--role={role}", "--token"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def _fetch(url: str, token: str) -> Any:
    with urlopen(Request(url, headers={"Authorization": f"Token {token}"})) as reply:
        return json.load(reply)


def _configure(name: str, ids: list[int]) -> str:
    """Aim at the sample, and often at rows that exist. Calls that could shut the caller out get the demo's own 6."""
    return f"""
        [dictionaries.ids]
        values = {[1, 2, 3, *ids]}
        [generation.dictionaries]
        integer = {{ dictionary = "ids", probability = 0.6 }}
        [parameters]
        "path.name" = "{name}"
        [[operations]]
        include-operation-id = ["tokens_revoke_token", "people_remove_person", "people_change_role"]
        parameters = {{ "path.name" = "{name}", "path.id" = 6 }}
    """


def _keep_open(schema: dict[str, Any], closed: list[str]) -> dict[str, Any]:
    """Leave out the calls that stop at the access check, which tests/access covers."""
    paths = {
        path: {method: call for method, call in calls.items() if not any(w in call["description"] for w in closed)}
        for path, calls in schema["paths"].items()
    }
    return schema | {"paths": {path: calls for path, calls in paths.items() if calls}}


if __name__ == "__main__":
    main()
