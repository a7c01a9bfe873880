"""Experiment results and their statistics."""
