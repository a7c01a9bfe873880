"""Grants that everyone in a segment can claim once."""
