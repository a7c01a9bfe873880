"""Raw events: what one is, and how it is taken in and kept."""
