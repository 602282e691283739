import pytest

from kbpassess.evaluations.creation import create_evaluation
from kbpassess.pool.models import Response
from tests import quill
from tests.cast import Person
from tests.installation import install


@pytest.fixture
def installation(tmp_path):
    with install(tmp_path) as installed:
        yield installed


@pytest.fixture
def empty(db):
    """An evaluation with no files yet."""
    return create_evaluation(name="quill")


@pytest.fixture
def evaluation(empty, admin):
    """The same evaluation with the files of `tests.quill`, ranked and unjudged."""
    admin.upload(quill.FILES)
    empty.refresh_from_db()
    return empty


@pytest.fixture
def ids(evaluation):
    """The id of each filler's first response."""
    return dict(Response.objects.filter(evaluation=evaluation).order_by("-pk").values_list("filler", "pk"))


@pytest.fixture
def kit(ids):
    """The id of the kit of Maren Quill's children."""
    return Response.objects.get(pk=ids["Ivo Vesk"]).kit_id


@pytest.fixture
def admin(empty):
    return Person("ada", empty, "admin")


@pytest.fixture
def assessor(empty):
    return Person("asa", empty, "assessor")


@pytest.fixture
def colleague(empty):
    return Person("col", empty, "assessor")


@pytest.fixture
def outsider(db):
    return Person("oto")


@pytest.fixture
def other_admin(db):
    return Person("ola", create_evaluation(name="other"), "admin")
