"""SQLite has no queue: a writer that finds the database taken sleeps, longer each time, while newcomers overtake it.

So writers first line up on file locks, where the kernel wakes them at once, in whichever thread or process they are.
The queue only orders them. SQLite's own lock still guards the data, against programs that do not queue too.
"""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

_WRITES = ("INSERT", "UPDATE", "DELETE")


@contextmanager
def take_turn(database: str) -> Iterator[None]:
    """Whoever is next holds the gate while they wait, so the last writer cannot slip in again ahead of them."""
    with Path(f"{database}-turn").open("ab", buffering=0) as turn:
        with Path(f"{database}-gate").open("ab", buffering=0) as gate:
            fcntl.flock(gate, fcntl.LOCK_EX)
            fcntl.flock(turn, fcntl.LOCK_EX)
        yield


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._turn = ExitStack()
        self.execute_wrappers.append(self._queue_lone_write)

    def _queue_lone_write(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or self.in_atomic_block or not sql.startswith(_WRITES):
            return execute(sql, *rest)
        with take_turn(self.settings_dict["NAME"]):
            return execute(sql, *rest)

    def _start_transaction_under_autocommit(self) -> None:
        with ExitStack() as attempt:
            attempt.enter_context(take_turn(self.settings_dict["NAME"]))
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = attempt.pop_all()

    def _commit(self) -> None:
        with self._turn:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
