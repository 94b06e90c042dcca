"""The evidence in the window: its sections, the comparison of two tests, and the check."""
