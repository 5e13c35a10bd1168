"""Sandboxes and their parts: data, response cache, settings, clock, faults and request journal."""
