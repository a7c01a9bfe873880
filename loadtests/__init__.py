"""Load, chaos and speed runs against the local stack. See docs/capacity.md."""
