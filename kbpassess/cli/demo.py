import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.database import open_database
from kbpassess.cli.serve import port_option, serve_forever
from kbpassess.cli.transfer import import_here

if TYPE_CHECKING:
    from kbpassess.evaluations.models import Evaluation

_SAMPLE = Path(__file__).resolve().parents[1] / "sample"
_PEOPLE = {"demo-admin": "admin", "demo-assessor": "assessor", "demo-assessor-2": "assessor"}
_TITLES = {
    "harbour-news": "Harbour news (sample)",
    "harbour-links": "Harbour links (sample)",
    "world-workshops": "World workshops (sample)",
}
_FIRST_JUDGMENTS = {"harbour-news": "first-judgments.tsv"}


@click.command()
@port_option
def demo(port: int) -> None:
    """Load the sample evaluations once, then serve them with fresh log-ins."""
    open_database()
    serve_forever(port, greet=_prepare_demo)


def _prepare_demo(address: str) -> list[str]:
    from kbpassess.accounts.credentials import ensure_user
    from kbpassess.cli.demo_team import simulate_team
    from kbpassess.evaluations.models import Evaluation
    from kbpassess.evaluations.people import set_role

    deleted = set(Evaluation.objects.exclude(deleted_at=None).values_list("name", flat=True))
    samples = {name: _load_sample(name) for name in _TITLES if name not in deleted}
    lines = []
    for username, role in _PEOPLE.items():
        user, password = ensure_user(username), secrets.token_hex(8)
        user.set_password(password)
        user.save()
        for evaluation in samples.values():
            set_role(evaluation=evaluation, user=user, role=role)
        lines.append(f"{role:<9} user: {username:<16} password: {password}")
    if news := samples.get("harbour-news"):
        simulate_team(news, _SAMPLE / news.name)
    return lines


def _load_sample(name: str) -> "Evaluation":
    from kbpassess.evaluations.creation import create_evaluation
    from kbpassess.evaluations.models import Evaluation
    from kbpassess.uploads.models import Upload

    evaluation = Evaluation.objects.filter(name=name).first() or create_evaluation(name=name, title=_TITLES[name])
    for part in filter(None, [name, _FIRST_JUDGMENTS.get(name)]):
        if not evaluation.uploads.filter(label=part, state=Upload.State.IMPORTED).exists():
            import_here(evaluation, _SAMPLE / part, without_key=part == name)
    return evaluation
