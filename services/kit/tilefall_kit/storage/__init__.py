"""Databases, their transactions and their migrations."""
