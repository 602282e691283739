"""Measurements on real pools. Run each as `python -m benchmarks.NAME`."""
