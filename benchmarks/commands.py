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
    peak_mb: float


def run_command(*arguments: object) -> Finished:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        command = [*KBPASSESS, *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)  # Unlike `wait`, it tells what this one process used.
        if status:
            errors.seek(0)
            raise click.ClickException(errors.read())
    return Finished(output, time.perf_counter() - started, usage.ru_maxrss / 1024)


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kbpassess-benchmark-") as folder:
        os.environ["KBPASSESS_HOME"] = str(Path(folder, "home"))
        yield Path(folder)
