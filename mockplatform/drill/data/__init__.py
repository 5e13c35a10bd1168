"""The data cases, which serve valid results of other kinds and evaluate a client without knowing its output format."""
