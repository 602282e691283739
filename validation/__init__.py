"""Slot filling: pooling, ranking and scoring, free of Django."""
