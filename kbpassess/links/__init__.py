"""Linking evaluations: their mentions, the linker's proposals, and the links that stand."""
