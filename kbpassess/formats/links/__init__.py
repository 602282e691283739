"""Linking files: queries, runs and gold links."""
