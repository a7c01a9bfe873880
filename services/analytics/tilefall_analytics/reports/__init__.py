"""The reports that staff read."""
