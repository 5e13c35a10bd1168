"""The platform's HTTP API: one set of handlers, which serves both v1 and v2."""
