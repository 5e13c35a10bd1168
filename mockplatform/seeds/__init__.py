"""Reads, loads, dumps and generates seeds."""
