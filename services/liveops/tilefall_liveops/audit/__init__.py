"""Who changed what, in any service."""
