"""Simulates targets and their task events."""
