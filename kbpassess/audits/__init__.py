"""The audit: a random sample in the queue, and what it says about the unjudged rest."""
