"""The queue in which SQLite's writers wait."""

import fcntl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import IntegrityError, connection, transaction

from kbpassess.accounts.models import User
from kbpassess.queued_sqlite3.base import take_turn
from tests.installation import wait_for

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues its writers itself.")


def is_locked(path):
    with Path(path).open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_writer_who_comes_straight_back_goes_behind_one_who_waited(tmp_path):
    database, order = str(tmp_path / "database"), []

    def write(name):
        with take_turn(database):
            order.append(name)

    with ThreadPoolExecutor() as threads:
        with take_turn(database):
            threads.submit(write, "verdict")
            wait_for(lambda: is_locked(f"{database}-gate"))
        write("import")
    assert order == ["verdict", "import"]


@on_sqlite
def test_the_turn_lasts_as_long_as_the_transaction_however_that_ends(transactional_db):
    turn = f"{connection.settings_dict['NAME']}-turn"
    with transaction.atomic():
        User.objects.create(username="ada")
        with transaction.atomic():
            User.objects.create(username="asa")
        assert is_locked(turn)
    assert not is_locked(turn)
    with pytest.raises(IntegrityError), transaction.atomic():
        User.objects.create(username="ada")
    assert not is_locked(turn)
    with transaction.atomic():
        connection.close()
    assert not is_locked(turn)


@on_sqlite
def test_a_write_outside_any_transaction_queues_too(transactional_db):
    database = connection.settings_dict["NAME"]

    def write():
        User.objects.update(first_name="Ada")
        connection.close()

    with ThreadPoolExecutor() as threads, take_turn(database):
        writing = threads.submit(write)
        wait_for(lambda: is_locked(f"{database}-gate"))
        assert not User.objects.exists(), "Readers never wait."
    writing.result()
