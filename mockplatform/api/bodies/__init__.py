"""Decodes and validates request bodies, with a module for each resource.

A `parse_` function runs the platform's stages in order, and stops at the first that fails: decoding (400), the
constraints that need no stored data (422), and the service rules. It returns the values under their column names.
"""
