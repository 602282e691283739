"""The validator's stored proposals, and the order of the queue."""
