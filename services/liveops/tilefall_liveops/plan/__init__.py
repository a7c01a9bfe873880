"""The plan that services follow, and the one way to change it."""
