"""One installation serves all these tests. DATABASE_URL and CELERY_BROKER_URL choose the set-up, not the servers."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.faults.rig import LINKS, Rig
from tests.faults.services import Disk, Postgres, Redis


@pytest.fixture(scope="package")
def installed():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="kbpassess-faults-")))
        folder.chmod(0o711)  # PostgreSQL may run as another user, whom pytest's own folders shut out.
        disk = Disk(folder / "disk")
        stack.callback(disk.close)
        postgres = Postgres(folder, disk) if os.environ.get("DATABASE_URL") else None
        redis = Redis(folder) if os.environ.get("CELERY_BROKER_URL") else None
        for service in filter(None, [postgres, redis]):
            service.start()
            stack.callback(service.crash)
        rig = Rig(folder, disk, postgres, redis)
        stack.callback(rig.close)
        rig.start("serve", "worker")
        yield rig


@pytest.fixture
def rig(installed):
    installed.start("serve", "worker")
    earlier = len(installed.read_log())
    yield installed
    installed.release()
    print(installed.read_log()[earlier:])  # Shown if the test fails.


@pytest.fixture(scope="package")
def unharmed(installed):
    """The sample as it is when nothing fails."""
    installed.start("serve", "worker")
    return installed.open_evaluation().load()


@pytest.fixture(scope="package")
def unharmed_links(installed):
    installed.start("serve", "worker")
    return installed.open_evaluation().load(LINKS)


@pytest.fixture(scope="package")
def judged(installed):
    """The evaluation in which all these tests give their verdicts."""
    installed.start("serve", "worker")
    evaluation = installed.open_evaluation().load()
    evaluation.judge()
    return evaluation
