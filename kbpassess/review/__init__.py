"""The screen on which people check and correct links."""
