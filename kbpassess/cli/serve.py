"""Commands that keep running: the web server and the workers."""

import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from kbpassess.cli.database import open_database
from kbpassess.errors import Refusal
from kbpassess.jobs.kinds import Lane

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000

_ROOT = Path(__file__).resolve().parents[2]  # Workers start here, so that they run this very copy of the code.

port_option = click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
@port_option
@click.option("--workers/--no-workers", default=True, help="Whether to run the job workers too.")
def serve(host: str, port: int, workers: bool) -> None:
    """Migrate, then run the web server and the workers."""
    open_database()
    serve_forever(port, host=host, greet=_invite_organiser, lanes=list(Lane) if workers else [])


@click.command()
@click.option("--lane", "lanes", type=click.Choice([lane.value for lane in Lane]), multiple=True, help="Default: both.")
@click.option("--until-eof", is_flag=True, hidden=True, help="Stop when the process that started this one does.")
def worker(lanes: tuple[str, ...], until_eof: bool) -> None:
    """Run one Celery worker, beside `serve --no-workers` or on another host."""
    if until_eof:
        threading.Thread(target=_exit_at_eof, daemon=True).start()
    # Judging comes first when cores are few, and the validator's matrices are too small to gain from threads.
    os.nice(5)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    open_database()
    from kbpassess.celery import app, prepare_broker

    prepare_broker()
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # It would bury the log-ins.
    queues = ",".join(lanes or Lane)
    app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={queues}", "--without-mingle", "--without-gossip"])


@click.command()
def invite() -> None:
    """Print the link that creates the organiser's account, as `serve` does on its first start."""
    open_database()
    from django.conf import settings

    lines = _invite_organiser(settings.PUBLIC_URL or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}")
    if not lines:
        raise Refusal("There is an organiser already. `./run user NAME` prints a link that resets a password.")
    click.echo(lines[0])


def serve_forever(
    port: int, *, host: str = DEFAULT_HOST, greet: Callable[[str], list[str]], lanes: Sequence[Lane] = tuple(Lane)
) -> None:
    """Serve until interrupted. `greet` runs once the port is ours, and returns lines to print below the address."""
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from waitress.server import create_server

    from kbpassess.jobs.dispatcher import start_dispatcher
    from kbpassess.jobs.workers import expect_workers
    from kbpassess.serving import prepare_to_serve

    if host != DEFAULT_HOST and not settings.PUBLIC_URL:
        raise Refusal("--host needs KBPASSESS_URL: the address at which people will reach this server.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background commands with it ignored.
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            clear_untrusted_proxy_headers=False,  # The settings say which to believe, for gunicorn too.
            max_request_body_size=settings.UPLOAD_MAX_BYTES,
        )
    except ValueError as error:
        raise Refusal(f"--host {host} is not an address.") from error
    except OSError as error:
        raise Refusal(
            f"Port {port} cannot be used on {host} ({error.strerror}). Choose another with --port."
        ) from error
    address = settings.PUBLIC_URL or f"http://127.0.0.1:{server.effective_port}"  # type: ignore[union-attr]
    greeting = greet(address)
    start_dispatcher()
    if lanes:
        expect_workers()
    with _run_workers(lanes):
        prepare_to_serve()
        click.echo("\n".join([f"kbpassess is at {address}/", *(f"  {line}" for line in greeting), "Ctrl-C stops it."]))
        server.run()


def _invite_organiser(address: str) -> list[str]:
    from kbpassess.evaluations.people import invite_first_organiser

    path = invite_first_organiser()
    return [f"Create the organiser's account at {address}{path}"] if path else []


@contextmanager
def _run_workers(lanes: Sequence[Lane]) -> Iterator[None]:
    """Keep a worker alive for each lane. Killing them is safe: an interrupted job is run again."""
    from kbpassess.home import open_home

    def start(lane: Lane) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "kbpassess", "worker", f"--lane={lane}", "--until-eof"]
        environment = os.environ | {"KBPASSESS_HOME": str(open_home())}
        # A group keeps Ctrl-C away. A session would too, but Linux shares the cores among sessions, nice or not.
        return subprocess.Popen(
            command, cwd=_ROOT, env=environment, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0
        )

    def supervise() -> None:
        while not stopping.wait(2):
            workers.update({lane: start(lane) for lane, process in workers.items() if process.poll() is not None})

    workers, stopping = {lane: start(lane) for lane in lanes}, threading.Event()
    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
        for process in workers.values():
            process.kill()
            process.wait()


def _exit_at_eof() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
