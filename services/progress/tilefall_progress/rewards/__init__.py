"""Paying grants out, and the gifts that a segment can claim."""
