"""What `tilefall demo` puts in its sandbox, and how it runs."""
