"""The layer in front of Flask: origin checks, sandbox selection, faults, the response cache and the journal."""
