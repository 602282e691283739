"""Keys, links and histories as CSV and JSON Lines: tables that we write, and read again exactly."""
