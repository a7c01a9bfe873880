"""Numbered copies of a content folder, of which the newest is live."""
