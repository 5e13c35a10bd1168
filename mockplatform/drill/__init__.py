"""The drill: runs a client under faults, run endings and response variations, and reports its defects."""
