"""What a committee asks of a test, as tables and plots that every output shows alike."""
