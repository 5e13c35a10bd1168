"""Conclusions about runs: the report on a group, the comparison of runs, and the gate."""
