"""Folds, metrics, cut-offs and intervals, on plain arrays."""
