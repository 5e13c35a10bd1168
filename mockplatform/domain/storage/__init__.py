"""The tables, the databases that hold them, and transactions."""
