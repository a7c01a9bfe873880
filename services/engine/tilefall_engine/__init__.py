"""Attempts: every move is resolved here."""
