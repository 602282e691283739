"""Evaluations: their members, slots, queries, documents and guidelines."""
