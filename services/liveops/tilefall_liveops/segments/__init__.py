"""Named groups of players."""
