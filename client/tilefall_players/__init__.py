"""Simulated players, who use the HTTP API as any client does."""
