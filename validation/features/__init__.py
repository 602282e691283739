"""What the validator knows about each response. Each module returns named columns."""
