"""The production topology as local processes, on loopback."""
