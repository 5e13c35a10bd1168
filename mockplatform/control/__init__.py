"""The /_mock routes, with which a test controls the mock."""
