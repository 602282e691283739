"""The one folder that holds an installation's state."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import locks

SECRET_FILE = "secret-key"


def open_home() -> Path:
    """Return the home folder, creating it private: it holds licensed documents and the secret key."""
    home = Path(os.environ.get("KBPASSESS_HOME") or "~/.kbpassess").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


@contextmanager
def hold_home_lock() -> Iterator[None]:
    """Make processes that start together take turns at setting the installation up."""
    with (open_home() / "setup.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def load_secret_key(home: Path) -> str:
    """Return this installation's secret key, generating it on first use."""
    path = home / SECRET_FILE
    with hold_home_lock():
        if not path.exists():
            draft = path.with_suffix(".draft")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            draft.replace(path)
    return path.read_text().strip()
