"""Deployment files, and the local stack that runs from them."""
