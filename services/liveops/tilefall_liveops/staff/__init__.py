"""Staff accounts, their sessions, and API tokens."""
