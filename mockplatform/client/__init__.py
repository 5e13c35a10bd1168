"""The HTTP client for a real or mock platform, used by `record`, `check`, `run` and the reports."""
