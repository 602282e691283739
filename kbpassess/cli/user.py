import click

from kbpassess.cli.database import find_evaluation, open_database
from kbpassess.cli.serve import DEFAULT_PORT


@click.command()
@click.argument("name")
@click.option("--evaluation", metavar="NAME", help="Make the user a member of this evaluation.")
@click.option("--role", type=click.Choice(["assessor", "admin"]), help="Their role in it; new members are assessors.")
@click.option("--token", is_flag=True, help="Print a new API token instead of a link that sets the password.")
def user(name: str, evaluation: str | None, role: str | None, token: bool) -> None:
    """Create user NAME if new, and print a way in for them."""
    if role and not evaluation:
        raise click.UsageError("--role needs --evaluation.")
    open_database()
    from django.conf import settings
    from django.db import transaction

    from kbpassess.accounts.credentials import ensure_user, issue_token, make_password_path
    from kbpassess.evaluations.models import Role
    from kbpassess.evaluations.people import set_role

    with transaction.atomic():
        account = ensure_user(name)
        if evaluation:
            joined = find_evaluation(evaluation)
            if role or not joined.members.filter(user=account).exists():
                set_role(evaluation=joined, user=account, role=role or Role.ASSESSOR)
    address = settings.PUBLIC_URL or f"http://127.0.0.1:{DEFAULT_PORT}"
    click.echo(issue_token(account) if token else address + make_password_path(account))
