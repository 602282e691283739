"""Sharing out the work, and checking on those who do it: double judging, hidden checks and practice."""
