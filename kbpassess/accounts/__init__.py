"""People, their log-ins and their API tokens."""
