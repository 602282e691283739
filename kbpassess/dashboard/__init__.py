"""How far an evaluation has come, and how its team is doing, on one page."""
