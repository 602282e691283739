import secrets
from pathlib import Path

import click

from kbpassess.cli.database import open_database
from kbpassess.cli.serve import port_option, serve_forever
from kbpassess.cli.transfer import import_here

_SAMPLE = Path(__file__).resolve().parents[1] / "sample"
_PEOPLE = {"demo-admin": "admin", "demo-assessor": "assessor", "demo-assessor-2": "assessor"}


@click.command()
@port_option
def demo(port: int) -> None:
    """Load the sample evaluation once, then serve it with fresh log-ins."""
    open_database()
    serve_forever(port, greet=_prepare_demo)


def _prepare_demo(address: str) -> list[str]:
    from kbpassess.accounts.credentials import ensure_user
    from kbpassess.evaluations.creation import create_evaluation
    from kbpassess.evaluations.models import Evaluation
    from kbpassess.evaluations.people import set_role
    from kbpassess.uploads.models import Upload

    name = "harbour-news"
    evaluation = Evaluation.objects.filter(name=name).first() or create_evaluation(
        name=name, title="Harbour news (sample)"
    )
    for path, without_key in [(_SAMPLE / name, True), (_SAMPLE / "first-judgments.tsv", False)]:
        if not evaluation.uploads.filter(label=path.name, state=Upload.State.IMPORTED).exists():
            import_here(evaluation, path, without_key=without_key)

    lines = []
    for username, role in _PEOPLE.items():
        user, password = ensure_user(username), secrets.token_hex(8)
        user.set_password(password)
        user.save()
        set_role(evaluation=evaluation, user=user, role=role)
        lines.append(f"{role:<9} user: {username:<16} password: {password}")
    return lines
