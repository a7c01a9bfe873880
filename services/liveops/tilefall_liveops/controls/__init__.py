"""The minimum app version and the maintenance message."""
