import os

import click

from kbpassess.errors import Refusal


@click.command()
def doctor() -> None:
    """Check the installation, and say how to mend what is wrong. Exits with 1 if anything is."""
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpassess.settings")
    try:
        django.setup()
    except Refusal as refusal:
        _show("FAILED", "settings", str(refusal))
        raise SystemExit(1) from None
    except OSError as error:
        _show("FAILED", "home", f"{error}. Set KBPASSESS_HOME to a folder that this user can write to.")
        raise SystemExit(1) from None
    from kbpassess.diagnosis import State, examine

    states = set()
    for finding in examine():
        _show(*finding)
        states.add(finding.state)
    raise SystemExit(int(State.FAILED in states))


def _show(state: str, part: str, text: str) -> None:
    click.echo(f"{state:<8}{part:<12}{' '.join(text.split())}")
