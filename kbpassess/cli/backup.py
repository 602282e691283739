from pathlib import Path

import click

from kbpassess.cli.database import open_database
from kbpassess.cli.terminal import OUTPUT, show_progress, warn


@click.command()
@click.argument("file", type=OUTPUT)
def backup(file: Path) -> None:
    """Save the whole installation to FILE, while people go on working."""
    open_database(migrate=False)  # A backup taken before an upgrade must not be the upgrade.
    from kbpassess.backups.saving import save_backup

    with show_progress() as watch:
        manifest = save_backup(file, watch, warn)
    click.echo(f"Wrote {file}. {manifest.describe()}")
    click.echo("It holds the documents and the secret key, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty installation, on either database, from the backup FILE."""
    open_database(migrate=False)
    from kbpassess.backups.restoring import restore_backup

    with show_progress() as watch:
        manifest = restore_backup(file, watch)
    open_database()
    click.echo(f"Restored the backup of {manifest.taken_at}. {manifest.describe()}")
    click.echo("Start the server and the workers, or restart them if they are running.")
