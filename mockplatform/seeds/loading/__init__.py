"""Stores validated documents in the database."""
