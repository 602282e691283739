import pytest

from tests.installation import install


@pytest.fixture
def installation(tmp_path):
    with install(tmp_path) as installed:
        yield installed
