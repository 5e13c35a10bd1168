"""Validation against openapi.yaml, of a server's responses and of a client's requests."""
