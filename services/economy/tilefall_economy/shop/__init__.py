"""Offers, and the orders that buy them with items."""
