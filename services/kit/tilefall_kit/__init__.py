"""What all five services need, written once. Not a public API."""
