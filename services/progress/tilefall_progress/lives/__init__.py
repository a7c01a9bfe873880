"""Lives and unlimited passes."""
