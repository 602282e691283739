"""Knowing when to stop: a random sample of the unjudged responses, and what it says about the rest."""
