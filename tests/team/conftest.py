from tests.review.conftest import mentions  # noqa: F401
