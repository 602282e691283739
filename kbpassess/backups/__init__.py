"""One file that holds a whole installation, for either database."""
