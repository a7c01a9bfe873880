"""Facts that travel between services, exactly once in effect."""
