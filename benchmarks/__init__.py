"""Benchmarks of speed, memory and stability. `python -m benchmarks --help` lists the parts."""
