import pytest

from tests.links import marsh


@pytest.fixture
def linked(empty, admin):
    """The evaluation of `marsh`, linked and undecided."""
    marsh.upload(admin, marsh.FILES)
    return empty
