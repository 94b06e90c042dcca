"""Classifiers on plain arrays, and the terms that turn features into their columns."""
