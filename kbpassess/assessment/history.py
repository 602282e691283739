"""Kept until the overview imports it from the desk."""

from kbpassess.desk.history import select_own_verdicts

__all__ = ["select_own_verdicts"]
