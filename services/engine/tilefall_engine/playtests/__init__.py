"""Bots' win rates, measured in the background for staff."""
