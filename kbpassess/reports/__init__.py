"""What comes out of an evaluation: progress, the key and the scores."""
