"""A player's tries at levels, and every action in them."""
