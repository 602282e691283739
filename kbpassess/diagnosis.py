"""What `doctor` checks. A check returns what it found, or refuses with the cause and a remedy."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.template.defaultfilters import filesizeformat
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from kbpassess.accounts.provider import check_provider
from kbpassess.bases.models import Base
from kbpassess.bases.opening import find_index
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.workers import list_silent_lanes

LEAST_FREE_BYTES = 500 * 1024**2
BROKER_SECONDS = 3


class State(StrEnum):
    OK = "ok"
    FAILED = "FAILED"
    SKIPPED = "skipped"


class Finding(NamedTuple):
    state: State
    part: str
    text: str


def examine() -> Iterator[Finding]:
    sound: set[str | None] = {None}
    for part, check, needs in _list_checks():
        if needs not in sound:
            yield Finding(State.SKIPPED, part, f"Mend the {needs} first.")
            continue
        try:
            yield Finding(State.OK, part, check())
            sound.add(part)
        except (Refusal, DatabaseError, OSError) as error:
            yield Finding(State.FAILED, part, str(error))


def _list_checks() -> Iterator[tuple[str, Callable[[], str], str | None]]:
    yield "home", _check_home, None
    yield "disk", _check_disk, None
    yield "database", _check_database, None
    yield "migrations", _check_migrations, "database"
    yield "broker", _check_redis if settings.CELERY_BROKER_URL.startswith("redis") else _check_broker_file, None
    yield "workers", _check_workers, None
    yield "indexes", _check_indexes, "migrations"
    if settings.OIDC_PROVIDER:
        yield "provider", _check_provider, None


def _check_home() -> str:
    try:
        tempfile.TemporaryFile(dir=settings.HOME).close()
    except OSError as error:
        raise Refusal(f"{settings.HOME} cannot be written ({error.strerror}). Give it to this user.") from error
    if settings.HOME.stat().st_mode & 0o007:
        raise Refusal(f"Every user of this machine can look into {settings.HOME}. Run `chmod o= {settings.HOME}`.")
    return str(settings.HOME)


def _check_disk() -> str:
    free = shutil.disk_usage(settings.HOME).free
    if free < LEAST_FREE_BYTES:
        raise Refusal(f"Only {filesizeformat(free)} is free for {settings.HOME}. Make room, or move the folder.")
    return f"{filesizeformat(free)} free"


def _check_database() -> str:
    is_file = connection.vendor == "sqlite"
    try:
        connection.introspection.table_names()
    except DatabaseError as error:
        remedy = "Check the file's owner, or restore a backup." if is_file else "Start it, or correct DATABASE_URL."
        raise Refusal(f"{connection.display_name} cannot be opened: {_abridge(error)}. {remedy}") from error
    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def _check_migrations() -> str:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if unknown := loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise Refusal(f"A newer release has used this database ({'.'.join(min(unknown))}). Upgrade kbpassess here.")
    if waiting := executor.migration_plan(loader.graph.leaf_nodes()):
        raise Refusal(f"{len(waiting)} not applied. Start the server or a worker, which applies them.")
    return "All applied"


def _check_redis() -> str:
    """Asked directly, since Celery tries again and again before it gives up."""
    url = settings.CELERY_BROKER_URL.replace("redis+socket:", "unix:", 1)
    try:
        with Redis.from_url(url, socket_timeout=BROKER_SECONDS, retry=Retry(NoBackoff(), 0)) as broker:
            broker.ping()
    except RedisError as error:
        raise Refusal(f"Redis cannot be used: {_abridge(error)}. Start it, or correct CELERY_BROKER_URL.") from error
    return "Redis"


def _check_broker_file() -> str:
    path = urlsplit(settings.CELERY_BROKER_URL).path[1:]
    try:
        with closing(sqlite3.connect(path, timeout=BROKER_SECONDS)) as broker:
            broker.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        raise Refusal(f"{error}. Stop the server and delete {path}; waiting jobs are sent again.") from error
    return "SQLite"


def _check_workers() -> str:
    if silent := list_silent_lanes():
        lanes = " ".join(f"--lane {lane}" for lane in silent)
        raise Refusal(
            f"No worker takes {' or '.join(silent)} jobs. Run `./run serve` or `./run worker {lanes}`, with this home"
            " folder."
        )
    return "Every lane has one"


def _check_indexes() -> str:
    bases = Base.objects.filter(pk__in=Evaluation.objects.values("base")).order_by("pk")
    if unusable := [base.label for base in bases if find_index(base) is None]:
        raise Refusal(
            f"Missing, damaged or out of date: {', '.join(unusable)}. Restart a worker, which builds them again. If"
            " that job fails, an admin must upload the knowledge base again."
        )
    return f"{len(bases)} in use"


def _check_provider() -> str:
    try:
        check_provider()
    except Refusal as refusal:
        raise Refusal(f"{refusal} Check KBPASSESS_OIDC_ISSUER, and that this machine can reach it.") from refusal
    return str(settings.OIDC_PROVIDER and settings.OIDC_PROVIDER.issuer)


def _abridge(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")
