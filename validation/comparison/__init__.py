"""Comparing runs: their counts query by query, intervals, a paired test, and a guess at the unjudged."""
