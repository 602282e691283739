from tests.clusters.conftest import clustered

__all__ = ["clustered"]
