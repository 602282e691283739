"""The clustering methods by name. Their code is imported when it is used, so that `--help` can list them."""

DEFAULT = "adaptive"

METHODS = {"adaptive": "linking.clustering.adaptive:ADAPTIVE"}
"""Each names a `contract.Method`."""
