"""Overrides for a random share of the players."""
