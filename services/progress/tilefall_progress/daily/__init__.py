"""The daily calendar."""
