"""The speed table of docs/benchmarks.md. `python -m benchmarks.speed --help` says how to run it."""

from benchmarks.speed.pools import multiply

__all__ = ["multiply"]
