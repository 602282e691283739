"""Taking files into an evaluation."""
