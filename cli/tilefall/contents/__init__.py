"""Content folders on this machine, and their exchange with a server."""
