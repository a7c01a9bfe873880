"""The levels of a release."""
