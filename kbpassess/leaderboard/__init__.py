"""The runs' scores with their intervals, comparisons, errors and reports, for both tasks."""
