"""The measures of an attempt, and their statistics."""
