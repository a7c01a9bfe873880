"""The `tilefall` command: the only place that knows every service."""
