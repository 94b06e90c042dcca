"""Using a saved test: its file, one resident, a file of residents, and a check on new records."""
