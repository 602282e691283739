"""Runs the product's commands as a user would, in a home folder that is thrown away."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

KBPASSESS = [sys.executable, "-m", "kbpassess"]

pools_argument = click.argument(
    "path", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
)


class Finished(NamedTuple):
    output: str
    seconds: float


def run_command(*arguments: object) -> Finished:
    started = time.perf_counter()
    result = subprocess.run([*KBPASSESS, *map(str, arguments)], capture_output=True, text=True, check=False)
    if result.returncode:
        raise click.ClickException(result.stderr)
    return Finished(result.stdout, time.perf_counter() - started)


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kbpassess-benchmark-") as folder:
        os.environ["KBPASSESS_HOME"] = str(Path(folder, "home"))
        yield Path(folder)
