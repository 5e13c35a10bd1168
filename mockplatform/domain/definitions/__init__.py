"""What users define before a run: datasets, evaluators, experiments and their files."""
