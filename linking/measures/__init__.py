"""Scoring links and clusters against a gold standard."""

from linking.measures.comparisons import Score
from linking.measures.table import MEASURES, break_down, is_right, is_typed, measure, score_b_cubed

__all__ = ["MEASURES", "Score", "break_down", "is_right", "is_typed", "measure", "score_b_cubed"]
