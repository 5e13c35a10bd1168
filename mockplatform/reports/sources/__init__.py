"""The sources of runs, and the selection of runs by name or id."""
