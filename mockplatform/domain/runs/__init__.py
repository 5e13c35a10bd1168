"""Runs, from their trigger to their results."""
