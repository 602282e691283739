"""What Cold Start adds to the slot-filling formats."""
