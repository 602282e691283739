import os
import sys
from pathlib import Path

import click

from kbpassess.errors import Refusal


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def test(arguments: tuple[str, ...]) -> None:
    """Run the test suite. ARGUMENTS go to pytest."""
    root = Path(__file__).resolve().parents[2]
    if not (root / "tests" / "conftest.py").exists():
        raise Refusal("The tests are not installed with the package. Run `./run test` in a checkout.")
    os.chdir(root)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *arguments])
