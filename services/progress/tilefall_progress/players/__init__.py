"""Signing in, the row that holds a player's state, and what /me shows of it."""
