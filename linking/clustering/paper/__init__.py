"""Collaborative clustering (CUNY paper, section 2.3), and the baselines that it is compared with."""
