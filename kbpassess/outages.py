"""Tells trouble that passes, a full disk or an absent database, from errors that trying again would only repeat."""

import errno
import sqlite3
from http import HTTPStatus
from typing import NamedTuple

from django.db import InterfaceError, OperationalError


class Outage(NamedTuple):
    status: HTTPStatus
    message: str


DISK_FULL = Outage(HTTPStatus.INSUFFICIENT_STORAGE, "The server’s disk is full.")
DATABASE_AWAY = Outage(HTTPStatus.SERVICE_UNAVAILABLE, "The database does not answer.")

# By the start of the error's name in SQLite, or of its SQLSTATE in PostgreSQL. The first match counts.
_CODES = {
    "SQLITE_FULL": DISK_FULL,
    "SQLITE_IOERR_SHMSIZE": DISK_FULL,  # No room for the index of the write-ahead log.
    "SQLITE_IOERR": DATABASE_AWAY,
    "SQLITE_CANTOPEN": DATABASE_AWAY,
    "SQLITE_BUSY": DATABASE_AWAY,
    "53100": DISK_FULL,
    "53300": DATABASE_AWAY,  # Too many connections.
    "57P": DATABASE_AWAY,  # Shutting down or starting up.
    "08": DATABASE_AWAY,
}
_CONNECTION_FAILURE = "08006"


def find_outage(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        code = getattr(error.__cause__, "sqlite_errorname", "")
    else:  # A server that has gone sends no code.
        code = getattr(error.__cause__, "sqlstate", None) or _CONNECTION_FAILURE
    return next((outage for start, outage in _CODES.items() if code.startswith(start)), None)
