"""What the commands share in taking arguments and talking to the terminal."""

from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)


def warn(message: str) -> None:
    click.echo(message, err=True)
