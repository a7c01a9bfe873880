"""Products bought with money, and their refunds."""
