"""Find the deficits that a text states. Start with `finder.py`."""
