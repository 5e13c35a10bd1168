"""Generates synthetic seeds."""
