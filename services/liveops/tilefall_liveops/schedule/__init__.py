"""Overrides between two times, once or weekly."""
