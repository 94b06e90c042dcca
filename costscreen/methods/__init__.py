"""Ways to design screens: one module or folder each."""
