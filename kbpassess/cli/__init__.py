"""The `kbpassess` command. Each command imports what it needs when it runs, so that help comes at once."""

import atexit
import gc
from typing import Any

import click

from kbpassess.cli.backup import backup, restore
from kbpassess.cli.check_files import check_files
from kbpassess.cli.cluster import cluster
from kbpassess.cli.demo import demo
from kbpassess.cli.doctor import doctor
from kbpassess.cli.link import link
from kbpassess.cli.replay import replay
from kbpassess.cli.score import score
from kbpassess.cli.serve import invite, serve, worker
from kbpassess.cli.suite import test
from kbpassess.cli.transfer import export, import_
from kbpassess.cli.user import user
from kbpassess.cli.validate import validate
from kbpassess.errors import Refusal


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # A pool is millions of small tuples, which the collector would otherwise walk again and again.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # Nor need it take them apart when the process is about to end.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Refusal, OSError) as error:
            raise click.ClickException(str(error)) from error
        except Exception as error:
            from kbpassess.outages import find_outage

            if outage := find_outage(error):
                raise click.ClickException(f"{outage.message} ({error})") from error
            raise


main = _Commands(
    help="Build answer keys for fact extractors.",
    commands=[
        demo,
        serve,
        worker,
        invite,
        doctor,
        check_files,
        import_,
        export,
        user,
        backup,
        restore,
        score,
        replay,
        validate,
        link,
        cluster,
        test,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
