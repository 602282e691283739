"""Background jobs. The row is the record; the broker carries only its id."""
