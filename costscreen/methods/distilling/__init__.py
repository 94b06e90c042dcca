"""Teach a test that fits on paper to act like one that does not."""
