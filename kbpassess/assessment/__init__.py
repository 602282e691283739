"""Judging responses and sorting them into equivalence classes."""
