"""Tasks of any kind, with their leases and their append-only history of decisions."""
