"""The screens on which people correct NIL clusters: the list of names, the board and quick mode."""
