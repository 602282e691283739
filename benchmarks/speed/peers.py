"""Runs the scripts that time other tools, each with a network of its own that has only loopback."""

import json
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import click

_OFFLINE = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


class Peers(NamedTuple):
    asreview_ms: float
    asreview_import_seconds: float
    potato_import_seconds: float
    description: str


def time_peers(scripts: Path, environments: Path, size: int, port: int) -> Peers:
    def run(tool: str, *arguments: str) -> Any:
        venv = environments / tool
        script = [venv / "bin" / "python", scripts / f"{tool}_bench.py", f"--venv={venv}"]
        output = subprocess.check_output([*_OFFLINE, *map(str, script), f"--size={size}", f"--port={port}", *arguments])
        if b'"error":' in output:
            raise click.ClickException(output.decode())
        return json.loads(output)

    asreview = run("asreview", "--budget=6")
    potato = run("potato", "--modes", "priority", "--judgments=0", "--clients=1")
    judging, resting = asreview["retraining_as_the_page_does"], asreview["no_retraining"]
    seconds = asreview["import"]["s"], potato["priority"]["start"]["s"]
    description = (
        f"In the same run, on {size:,} items, ASReview took a median of {judging['p50_ms']:.0f} ms to judge and fetch "
        f"the next while retraining ({resting['p50_ms']:.0f} ms without), and {seconds[0]} s to import. "
        f"Potato {potato['version']} took {seconds[1]} s to load."
    )
    return Peers(judging["p50_ms"], *seconds, description)
