"""Runs, and the distinct responses that they gave."""
