"""The seed format: its keys, and how they map to the domain's types."""
