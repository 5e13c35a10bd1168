"""marshmallow fields and a base schema for hand-written input: seeds, faults, settings and control bodies."""
