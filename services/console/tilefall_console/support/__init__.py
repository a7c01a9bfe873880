"""Pages for helping players and for running the console itself."""
