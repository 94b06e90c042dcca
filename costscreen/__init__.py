"""Find the cheapest set of questions and tests that still finds the frail residents."""

__version__ = "0.1.0"
