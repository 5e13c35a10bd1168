"""The JSON representation of each object in each API version, and the decoders of those representations."""
