"""Reasoning about results: comparisons, theory, and explanations of decisions."""
