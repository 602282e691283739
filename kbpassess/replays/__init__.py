"""Experiments on an evaluation: replaying its key under several strategies, and validating its runs."""
