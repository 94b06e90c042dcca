"""One module for each topic that a reviewer asks about."""
