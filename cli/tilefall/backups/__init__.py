"""Backups of the embedded store: one cut across its databases, in one file."""
