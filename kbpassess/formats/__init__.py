"""Readers and writers of evaluation files, free of Django."""
