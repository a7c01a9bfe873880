"""Events, their roll-ups and reports."""
