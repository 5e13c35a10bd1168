"""Scores a trial with each type of evaluator."""
