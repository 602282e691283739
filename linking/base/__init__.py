"""A knowledge base, indexed on disk."""
