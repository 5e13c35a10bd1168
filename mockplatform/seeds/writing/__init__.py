"""Dumps the database as documents, and writes documents to a directory."""
