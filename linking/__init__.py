"""Entities and their mentions, free of Django."""
