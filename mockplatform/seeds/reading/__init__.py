"""Parses files and text into validated documents."""
